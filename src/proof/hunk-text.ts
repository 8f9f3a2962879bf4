import { mayHoldInlineTests, splitInlineTests } from "../ecosystems/inline-tests.js";

const HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const SLASH_COMMENT = /^\s*(?:$|\/\/|\/\*(?:(?!\*\/).)*(?:\*\/)?\s*$|\*(?:\/|\s|$))/;
const HASH_COMMENT = /^\s*(?:$|#)/;

/** A run of changed lines. */
export interface Hunk {
  /** In the changed file. For a deletion, the line that follows it. */
  line: number;
  lines: number;
  /** The changed file without this hunk. */
  undone: Buffer;
}

interface Span {
  oldAt: number;
  newAt: number;
  removed: number;
  added: number;
}

/** The hunks of one file's diff that a test could notice: not comments, and not tests themselves. */
export async function hunksOf(
  path: string,
  diff: string,
  before: Buffer,
  after: Buffer,
): Promise<Hunk[]> {
  // Latin-1 keeps every byte, whatever the file's encoding.
  const linesOf = (bytes: Buffer): string[] => bytes.toString("latin1").split(/(?<=\n)/);
  const [was, now] = [linesOf(before), linesOf(after)];
  const comment = /\.(?:py|rb|exs?)$/.test(path) ? HASH_COMMENT : SLASH_COMMENT;

  const code = mayHoldInlineTests(path) ? await codeOf(path, now.join("")) : undefined;
  const hunks: Hunk[] = [];

  for (const { oldAt, newAt, removed, added } of spansOf(diff)) {
    const old = was.slice(oldAt, oldAt + removed);
    if ([...old, ...now.slice(newAt, newAt + added)].every((it) => comment.test(it))) continue;

    const undone = [...now.slice(0, newAt), ...old, ...now.slice(newAt + added)].join("");
    if (code !== undefined && (await codeOf(path, undone)) === code) continue;

    hunks.push({ line: newAt + 1, lines: added, undone: Buffer.from(undone, "latin1") });
  }
  return hunks;
}

/** A file without its inline tests. */
async function codeOf(path: string, text: string): Promise<string> {
  return ((await splitInlineTests(path, text, "")) ?? text).replace(/\s+/g, " ").trim();
}

function spansOf(diff: string): Span[] {
  const spans: Span[] = [];
  let at: Pick<Span, "oldAt" | "newAt"> | undefined;
  let open: Span | undefined;

  for (const row of diff.split("\n")) {
    const header = HEADER.exec(row);
    if (header) at = { oldAt: indexOf(header[1], header[2]), newAt: indexOf(header[3], header[4]) };
    if (!at || row.startsWith("\\")) continue;

    const [removes, adds] = [row.startsWith("-"), row.startsWith("+")];
    if (!removes && !adds) open = undefined;
    else {
      if (!open) spans.push({ ...at, removed: 0, added: 0 });
      open = spans.at(-1);
    }

    if (open) open[adds ? "added" : "removed"] += 1;
    if (!header && !adds) at.oldAt += 1;
    if (!header && !removes) at.newAt += 1;
  }
  return spans;
}

/** An empty range is numbered by the line before it. */
function indexOf(start: string | undefined, length: string | undefined): number {
  return Number(start) - (length === "0" ? 0 : 1);
}
