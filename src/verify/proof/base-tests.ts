import { isTestPath } from "../../changes/test-path.js";
import type { CheckResult } from "../../core/evidence.js";
import { failsTheSameWay, newFailures } from "../failures.js";
import type { Baseline } from "./baseline.js";
import { type Bench, build } from "./bench.js";
import { inSwappedCheckout, swapTests } from "./test-swap.js";

/**
 * Runs the tests as the base has them against the new code, if the change edits or deletes any.
 * Returns those that fail only so, or undefined when time runs out.
 */
export async function findBrokenBaseTests(
  bench: Bench,
  baseline: Baseline,
  results: readonly CheckResult[],
): Promise<string[] | undefined> {
  const { start } = bench.verifier.recorder.state;
  const touched = bench.changes.filter(({ status }) => status !== "added").map(({ path }) => path);
  if (!touched.some((path) => isTestPath(path) || path.endsWith(".rs"))) return [];

  // A conflicted file has no version of the base that could run.
  if (start.merge?.conflicts.some(isTestPath)) return [];

  const swap = await swapTests(bench, { code: bench.commit, tests: start.tree });
  const nothingSwapped = swap.inline.size === 0 && !touched.some(isTestPath);
  const commands = testCommands(results);
  if (nothingSwapped || swap.tree === start.tree || commands.length === 0) return [];
  if (!bench.hasTime()) return undefined;

  return inSwappedCheckout(bench, swap, async (checkout) => {
    await build(bench, checkout);
    const broken: string[] = [];

    for (const command of commands) {
      const first = (await bench.run(checkout, command))?.record;
      if (!first || first.status === "timed_out") return undefined;
      if (first.status === "passed") continue;

      const before = await baseline.of(command);
      if (failsTheSameWay(before, first)) continue;

      const second = (await bench.run(checkout, command))?.record ?? first;
      const names = newFailures(before, second);
      if (second.status !== "passed") broken.push(...(names.length > 0 ? names : [command]));
    }
    return [...new Set(broken)];
  });
}

/** The project's checks that run tests or, if Forge recognises no runner, all of them. */
function testCommands(results: readonly CheckResult[]): string[] {
  const checks = results.filter(({ role }) => role === "check" || role === "step");
  const recognised = checks.filter(({ after }) => after.totals);

  return (recognised.length > 0 ? recognised : checks).map(({ after }) => after.command);
}
