// What the diff and the checks' side effects say, beside the checks' results.
import type { Finding } from "../domain/evidence.js";
import { decodeText } from "../text/decode.js";
import type { History } from "../workspace/workspace.js";
import type { Subject } from "./bench.js";
import type { Checked } from "./checks.js";
import { offThread } from "./guard/thread.js";
import { findWeakenings, GUARD, isWorthReading, type Weakening } from "./guard/weakenings.js";
import { holdsTests } from "./test-origin.js";
import { isCode } from "./usage.js";

const MOST_FILES_NAMED = 50;

/** The kinds that only running commands can show. All others are the guard's. */
const MEASURED = new Set(["lost_test", "rewritten_by_check", "base_test_fails"]);

/** What the guard finds between two trees. `asked` is what people with write access asked for. */
export async function weakeningsBetween(
  history: History,
  from: string,
  to: string,
  asked: string,
): Promise<Weakening[]> {
  const changes = (await history.changes(from, to)).filter(({ path }) => isWorthReading(path));
  const paths = changes.map(({ path }) => path);
  const [before, after] = [
    await history.readFiles(from, paths),
    await history.readFiles(to, paths),
  ];

  const files = changes.map(({ path, binary }) => {
    const textOf = (bytes: Buffer | undefined): string | undefined =>
      bytes && (binary ? bytes.toString("latin1") : decodeText(bytes));

    return { path, before: textOf(before.get(path)), after: textOf(after.get(path)) };
  });
  return offThread(GUARD, findWeakenings, { files, taskText: asked });
}

export function isMeasured({ kind }: Finding): boolean {
  return MEASURED.has(kind);
}

/** The base's tests fail because of the edits that the guard lists, if it lists any. */
export function editsOfTests(findings: readonly Finding[]): Finding[] {
  return findings.filter((it) => !isMeasured(it) && !it.remark && it.path && holdsTests(it.path));
}

export function areAskedFor(edits: readonly Finding[]): boolean {
  return edits.length > 0 && edits.every(({ expected }) => expected);
}

/**
 * A command that changes tracked files has tested other bytes than are pushed. That is only a
 * remark for a file such as a stamp: no code, left alone by the change, and rewritten on the base.
 */
export function rewrittenFiles({ roles }: Subject, checked: readonly Checked[]): Finding[] {
  const findings = new Map<string, Finding>();

  for (const { seen, base } of checked) {
    const onBase = new Set(base?.rewritten);

    for (const path of seen.rewritten ?? []) {
      const remark = onBase.has(path) && !roles.has(path) && !isCode(path) && !holdsTests(path);
      const message = remark
        ? `"${seen.record.command}" rewrites ${path}, as it does without this change.`
        : `"${seen.record.command}" rewrites ${path}, so what was tested is not what is committed.`;

      if (findings.get(path)?.remark === false) continue;
      findings.set(path, { kind: "rewritten_by_check", path, message, remark, expected: false });
    }
  }
  return [...findings.values()]
    .sort((one, other) => Number(one.remark) - Number(other.remark))
    .slice(0, MOST_FILES_NAMED);
}
