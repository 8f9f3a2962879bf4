// Undoes each hunk of the source in turn, to see whether a test notices.

import type { HunkCoverage } from "../domain/evidence.js";
import { count } from "../text/words.js";
import type { Checkout } from "../workspace/workspace.js";
import { type Bench, build, inFreshCheckout, OUT_OF_TIME } from "./bench.js";
import { type Hunk, hunksOf } from "./hunk-text.js";
import { isCode } from "./usage.js";

interface FileHunk extends Hunk {
  path: string;
  /** The file as the change has it. */
  whole: Buffer;
}

/** `commands` are tried in order. Those that fail with nothing undone can notice nothing. */
export async function findUnnoticedHunks(
  bench: Bench,
  commands: readonly string[],
): Promise<{ hunks?: HunkCoverage; skipped?: string }> {
  const all = await sourceHunks(bench);
  if (all.length === 0) return {};

  const skipping = (left: number, why: string): string => `Undoing ${count(left, "hunk")}: ${why}.`;
  if (!bench.hasTime()) return { skipped: skipping(all.length, OUT_OF_TIME) };

  return inFreshCheckout(bench.verifier, bench.commit, async (checkout) => {
    await build(bench, checkout);
    const passing: string[] = [];
    for (const command of commands) {
      if ((await bench.run(checkout, command))?.record.status === "passed") passing.push(command);
    }
    if (passing.length === 0) {
      const why = bench.hasTime() ? "there is no passing test command to try" : OUT_OF_TIME;
      return { skipped: skipping(all.length, why) };
    }

    const hunks: HunkCoverage = { tried: 0, unnoticed: [] };
    for (const { path, line, lines, undone, whole } of all) {
      await checkout.files.write(path, undone);
      const noticed = await anyFails(bench, checkout, passing);
      await checkout.files.write(path, whole);
      if (!bench.hasTime())
        return { hunks, skipped: skipping(all.length - hunks.tried, OUT_OF_TIME) };

      hunks.tried += 1;
      if (!noticed) hunks.unnoticed.push({ path, line, lines });
    }
    return { hunks };
  });
}

async function anyFails(bench: Bench, checkout: Checkout, commands: string[]): Promise<boolean> {
  if (await build(bench, checkout)) return true;

  for (const command of commands) {
    if ((await bench.run(checkout, command))?.record.status !== "passed") return true;
  }
  return false;
}

async function sourceHunks({ verifier, commit, base, changes, roles }: Bench): Promise<FileHunk[]> {
  const { history } = verifier.workspace;
  const found: FileHunk[] = [];

  for (const { path, binary, type } of changes) {
    const isProduct = roles.get(path) === "product" && isCode(path);
    const whole = isProduct && (await history.readFile(commit, path));
    if (!whole || binary || type === "symlink") continue;

    const before = (await history.readFile(base, path)) ?? Buffer.alloc(0);
    const diff = await history.diff(base, await history.pick(base, commit, [path]));
    const hunks = await hunksOf(path, diff, before, whole);
    found.push(...hunks.map((hunk) => ({ ...hunk, path, whole })));
  }
  return found;
}
