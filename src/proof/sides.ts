// Runs commands with and without the change's product code, on two sides with the same history.
import { entriesThat } from "../domain/ledger.js";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import { mayHoldInlineTests } from "../ecosystems/inline-tests.js";
import type { Observation } from "../project/command.js";
import type { Checkout } from "../workspace/workspace.js";
import { type Bench, build, inFreshCheckout } from "./bench.js";
import { pathsWith } from "./roles.js";
import { inSwappedCheckout, swapTests } from "./test-swap.js";
import { stoppedEarly } from "./verdict.js";

export interface Probe {
  command: string;
  /** Whether the command is a test runner's or the project's own. No other can be proof. */
  byRunner: boolean;
}

/** One command's runs. Each is undefined where it was not needed, or time ran out. */
export interface Runs {
  /** With the change's product code undone. */
  red?: Observation;
  /** The same again, if a test failed: one that fails at random is red half of the time. */
  redAgain?: Observation;
  green?: Observation;
  /** The step of the build that fails on the red side. */
  brokenBuild?: Observation;
}

/**
 * Both sides are fresh, and run the build, then `history`, then the commands. A side runs only as
 * far as something hangs on it. Gives the runs by command.
 */
export function runSides(
  bench: Bench,
  probes: readonly Probe[],
  history: readonly string[],
): Promise<ReadonlyMap<string, Runs>> {
  const ordered = probes.toSorted((one, other) => Number(other.byRunner) - Number(one.byRunner));
  const wanted = probes.map(({ command, byRunner }) => JSON.stringify([command, byRunner]));

  return bench.once(["sides", bench.base, history], wanted, async () => {
    const runs = new Map<string, Runs>(ordered.map(({ command }) => [command, {}]));
    const provable = new Set(probes.flatMap(({ command, byRunner }) => (byRunner ? command : [])));

    await runRed(bench, history, runs, provable);

    const all = [...runs];
    const last = all.findLastIndex(([it, { red }]) => provable.has(it) && mayDiffer(bench, red));
    if (last >= 0) await runGreen(bench, history, all.slice(0, last + 1));
    return runs;
  });
}

async function runRed(
  bench: Bench,
  history: readonly string[],
  runs: ReadonlyMap<string, Runs>,
  provable: ReadonlySet<string>,
): Promise<void> {
  const taken = pathsWith(bench.roles, "test", "runner", "docs", "settings");
  const swap = await swapTests(bench, { code: bench.base, tests: bench.commit }, taken);

  await inSwappedCheckout(bench, swap, async (checkout) => {
    const brokenBuild = await prepare(bench, checkout, history);

    for (const [command, its] of runs) {
      Object.assign(its, { brokenBuild, red: await bench.run(checkout, command) });
    }
    for (const [command, its] of runs) {
      if (its.red && provable.has(command) && !brokenBuild) {
        Object.assign(its, await repeatFailure(bench, checkout, its.red));
      }
    }
  });
}

function runGreen(
  bench: Bench,
  history: readonly string[],
  runs: readonly [string, Runs][],
): Promise<void> {
  return inFreshCheckout(bench.verifier, bench.commit, async (checkout) => {
    await prepare(bench, checkout, history);
    for (const [command, its] of runs) its.green = await bench.run(checkout, command);
  });
}

/** Returns the step of the build that failed, if one did. */
async function prepare(
  bench: Bench,
  checkout: Checkout,
  history: readonly string[],
): Promise<Observation | undefined> {
  const broken = await build(bench, checkout);
  for (const command of history) await bench.run(checkout, command);
  return broken;
}

/**
 * A runner that a test crashes can say which one it was only when it runs them one at a time.
 * Otherwise the crash may cut off the row of a test that passed, which then looks like the cause.
 */
async function repeatFailure(bench: Bench, checkout: Checkout, first: Observation): Promise<Runs> {
  const { record, ledger } = first;
  if (record.status !== "failed") return {};

  const variables = ECOSYSTEMS.flatMap(({ reporting: { oneAtATime } }) =>
    oneAtATime && ledger.runners.includes(oneAtATime.runner) ? oneAtATime.variable : [],
  );
  if (!stoppedEarly(ledger) || variables.length === 0) {
    return namesFailure(first) ? { redAgain: await bench.run(checkout, record.command) } : {};
  }

  const red = await bench.run(checkout, record.command, variables);
  if (!red || !namesFailure(red)) return {};
  return { red, redAgain: await bench.run(checkout, record.command, variables) };
}

function namesFailure({ ledger }: Observation): boolean {
  return entriesThat("failed", ledger).length > 0;
}

export function mayDiffer(bench: Bench, red: Observation | undefined): boolean {
  return red?.record.status === "failed" || (!!red && newSourceWithTests(bench).length > 0);
}

export function newSourceWithTests({ changes, roles }: Bench): string[] {
  return changes.flatMap(({ path, status }) =>
    status === "added" && roles.get(path) === "product" && mayHoldInlineTests(path) ? path : [],
  );
}
