// The red side keeps the change's settings and dependencies, so it is not the base. Where that can
// matter, the change's tests run on the base itself.
import type { ChangedTest } from "../domain/evidence.js";
import { entriesThat, type LedgerEntry } from "../domain/ledger.js";
import { mayHoldInlineTests } from "../ecosystems/inline-tests.js";
import { isTestPath } from "../ecosystems/test-path.js";
import type { Observation } from "../project/command.js";
import { listSome } from "../text/words.js";
import { type Bench, build, OUT_OF_TIME } from "./bench.js";
import type { Checked } from "./checks.js";
import { pathsWith } from "./roles.js";
import { ownNameOf } from "./test-origin.js";
import { inSwappedCheckout, swapTests } from "./test-swap.js";

/** The base with `taken` from the change. A command that time did not allow has no run. */
export function runOnPlainBase(
  bench: Bench,
  taken: readonly string[],
  commands: readonly string[],
  history: readonly string[] = [],
): Promise<Map<string, Observation>> {
  return bench.once(["plain base", bench.base, taken, history], commands, async () => {
    const { history: git } = bench.verifier.workspace;
    const plain = { ...bench, commit: await git.commit(bench.base, [bench.parent], "Run tests") };
    const swap = await swapTests(plain, { code: bench.base, tests: bench.commit }, taken);

    return inSwappedCheckout(plain, swap, async (checkout) => {
      const runs = new Map<string, Observation>();
      await build(bench, checkout);
      for (const command of history) await bench.run(checkout, command);

      for (const command of commands) {
        const run = await bench.run(checkout, command);
        if (run && run.record.status !== "timed_out") runs.set(command, run);
      }
      return runs;
    });
  });
}

/** A test that needs no new product code may still need the change's manifest, or its data. */
export async function confirmEitherWay(
  bench: Bench,
  tests: readonly ChangedTest[],
  suites: readonly Checked[],
): Promise<ChangedTest[]> {
  const { roles } = bench;
  const isDoubted = ({ verdict }: ChangedTest): boolean => verdict === "passes_either_way";
  const own = pathsWith(roles, "test").filter((it) => isTestPath(it) || mayHoldInlineTests(it));
  const others = pathsWith(roles, "test", "runner", "settings").filter((it) => !own.includes(it));
  if (others.length === 0 || !tests.some(isDoubted)) return [...tests];

  const commands = suites.map(({ seen }) => seen.record.command);
  const runAfter = async (history: readonly string[]): Promise<Observation[]> =>
    bench.hasTime() ? [...(await runOnPlainBase(bench, own, commands, history)).values()] : [];

  let runs = await runAfter([]);
  const holds = (test: ChangedTest): boolean =>
    runs.length === commands.length && passesIn(runs, test);

  // A suite may need what an earlier check leaves behind.
  const earlier = suites.at(-1)?.earlier.slice(bench.verifier.project.build.length) ?? [];
  if (earlier.length > 0 && !tests.filter(isDoubted).every(holds)) runs = await runAfter(earlier);

  const reason =
    runs.length < commands.length
      ? OUT_OF_TIME
      : `it fails on the base, but what mends it is not product code: ${listSome(others)}`;
  return tests.map((test) =>
    isDoubted(test) && !holds(test) ? { ...test, verdict: "inconclusive", reason } : test,
  );
}

function passesIn(runs: readonly Observation[], { name, path }: ChangedTest): boolean {
  if (runs.every(({ record }) => record.status === "passed")) return true;

  const isIt = (entry: LedgerEntry): boolean =>
    ownNameOf(entry.name) === ownNameOf(name) &&
    (!entry.file || entry.file === path || !isTestPath(entry.file));
  const ledgers = runs.map(({ ledger }) => ledger);

  return (
    !ledgers.some((it) => entriesThat("failed", it).some(isIt)) &&
    ledgers.some((it) => it.unnamed.passed > 0 || entriesThat("passed", it).some(isIt))
  );
}
