// The model reads files with their secrets hidden. Written back, the marker would replace them.
import type { InspectedChange } from "../../domain/change.js";
import type { Concern } from "../../domain/plan.js";
import { REDACTED } from "../../text/redact.js";
import type { History } from "../../workspace/workspace.js";

const MAX_FILE_BYTES = 2 * 2 ** 20;
const FILES_AT_ONCE = 500;
const LEAD_CHARACTERS = 200;

/**
 * Finds markers that stand for hidden text: in a file that had some, or copied from one. Code that
 * writes the same word for its own ends passes.
 */
export async function findRedactions(
  { history, redact }: { history: History; redact(text: string): string },
  base: string,
  changes: readonly InspectedChange[],
): Promise<Concern[]> {
  const suspects = changes.filter(({ added }) => added.some(({ text }) => text.includes(REDACTED)));
  if (suspects.length === 0) return [];

  const hiding = new Map<string, Set<string>>();
  const copiable = new Set<string>();
  const entries = await history.listFiles(base);

  for (let at = 0; at < entries.length; at += FILES_AT_ONCE) {
    const some = entries.slice(at, at + FILES_AT_ONCE);
    const blobs = await history.readBlobs(
      some.map(({ oid }) => oid),
      MAX_FILE_BYTES,
    );

    for (const { path, oid } of some) {
      const bytes = blobs.get(oid);
      const text = !bytes || bytes.includes(0) ? "" : bytes.toString();
      const shown = redact(text);
      if (shown === text) continue;

      const real = new Set(text.split("\n").map((line) => line.trim()));
      hiding.set(path, real);
      for (const line of shown.split("\n").filter((it) => !real.has(it.trim()))) {
        copiable.add(leadOf(line));
      }
    }
  }

  return suspects.flatMap(({ path, added }) => {
    const real = hiding.get(path);
    const marked = added.find(
      ({ text }) =>
        text.includes(REDACTED) && (real ? !real.has(text.trim()) : copiable.has(leadOf(text))),
    );
    if (!marked) return [];

    const message =
      `Line ${marked.line} of ${path} has ${REDACTED}, which Forge showed in place of text that ` +
      "looks like a secret. Revert the file, and edit around that text with apply_patch.";
    return [{ kind: "redacted", path, message }];
  });
}

/** The word before the marker, such as a key's name, however the line is laid out. */
function leadOf(line: string): string {
  const end = line.indexOf(REDACTED);
  const before = line.slice(Math.max(0, end - LEAD_CHARACTERS), end);
  return (before.match(/[\w-]+/g)?.at(-1) ?? "").replace(/[_-]/g, "").toLowerCase();
}
