// Runs the project's commands and the criteria's on the change.

import { type CheckResult, isAuthors } from "../domain/evidence.js";
import type { Checkout } from "../workspace/workspace.js";
import type { Baseline } from "./baseline.js";
import { inFreshCheckout } from "./bench.js";
import { stepsOfChain } from "./chains.js";
import { compareFailures, failingByChance, measuredOf } from "./failures.js";
import type { BaseRun, Verifier } from "./parts.js";
import { type Watched, type Watcher, watch } from "./watch.js";

export interface Trial {
  verifier: Verifier;
  baseline: Baseline;
  commit: string;
  /** Files to write over the commit's own. */
  overlay?: ReadonlyMap<string, Buffer>;
  /** The commit has the baseline's own files, so there is nothing to compare. */
  isBaseline: boolean;
  /** Each result is added as soon as it is known. */
  checked: Checked[];
  beside: Beside;
}

/** What runs beside the checks, and may be why one of them fails. */
export interface Beside {
  isAtWork(): boolean;
  /** Ends the run of the moment, and begins no other. */
  stop(): Promise<void>;
}

export interface Checked {
  result: CheckResult;
  seen: Watched;
  /** What ran before it in its checkout. */
  earlier: string[];
  /** The same command before any of the work. A criterion's own command has none. */
  base?: BaseRun;
  /** It is a chain that already fails, and its steps speak for it. */
  hasSteps?: boolean;
  /** What failed in both runs on the change, and on the base only by chance. */
  byChance?: string[];
}

export interface PlannedCheck extends Pick<CheckResult, "role" | "criteria"> {
  command: string;
  /** Making it pass is the task. */
  pinned?: boolean;
}

/**
 * In a fresh checkout, in order, and no further than a build that the change breaks. The model's
 * own commands run last, so that they cannot prepare the ground for the others. `prepared` runs
 * first, and is not judged.
 */
export function runChecks(
  trial: Trial,
  planned: readonly PlannedCheck[],
  prepared: readonly string[] = [],
): Promise<void> {
  const { verifier, commit, baseline, checked } = trial;

  return inFreshCheckout(verifier, commit, async (checkout) => {
    const run = await replay(trial, checkout, prepared);
    const ran = [...prepared];

    async function next(check: PlannedCheck): Promise<Checked> {
      const earlier = [...ran];
      ran.push(check.command);

      const isAlone = !trial.beside.isAtWork();
      const judging = run(check.command).then((seen) =>
        judge(trial, check, { seen, earlier, isAlone }),
      );
      const [one] = await Promise.all([judging, tell(verifier, check, judging)]);
      checked.push(one);
      return one;
    }

    const oldFailures: Checked[] = [];
    for (const check of planned.filter((it) => !isAuthors(it))) {
      const one = await next(check);
      if (check.role === "build" && one.result.verdict === "failed") return;
      if (one.result.verdict === "already_failing") oldFailures.push(one);
    }

    // A step that already fails ends its chain, and would hide what the change does to the rest.
    for (const chain of oldFailures) {
      const { command } = chain.result.after;
      for (const step of await stepsOfChain(verifier.workspace.history, baseline.commit, command)) {
        await next({ command: step, role: "step", criteria: [] });
        chain.hasSteps = true;
      }
    }

    for (const check of planned.filter(isAuthors)) await next(check);
  });
}

async function tell(
  { onCheck }: Verifier,
  { role }: PlannedCheck,
  judging: Promise<Checked>,
): Promise<void> {
  await onCheck?.(
    role,
    judging.then(({ result }) => result),
  );
}

async function judge(
  trial: Trial,
  { command, role, criteria, pinned }: PlannedCheck,
  { seen, earlier, isAlone }: Pick<Checked, "seen" | "earlier"> & { isAlone: boolean },
): Promise<Checked> {
  const passed = seen.record.status === "passed";
  const verdict = passed ? "passed" : "failed";
  const plain: Checked = { seen, earlier, result: { role, criteria, after: seen.record, verdict } };

  // A criterion's own check is expected to fail before the change, so that is no excuse.
  if (isAuthors({ role }) || (pinned && !passed)) {
    if (isAlone || seen.record.status !== "failed") return plain;

    const second = await runAlone(trial, plain);
    return second.result.verdict === "passed" ? second : plain;
  }
  if (trial.isBaseline) {
    return passed ? plain : excused(plain, { ...measuredOf(seen), earlier, rewritten: [] });
  }
  if (!passed) return judgeFailure(trial, plain);

  const base = await trial.baseline.of(command, earlier);
  return { ...plain, base: trial.baseline.comparable(base, seen.ledger) };
}

/** A new failure is run again on both sides before it counts. */
async function judgeFailure(trial: Trial, first: Checked): Promise<Checked> {
  const { earlier, result } = first;
  const { command, status } = result.after;
  const isOld = (base: BaseRun, { seen }: Checked): boolean =>
    compareFailures(base, measuredOf(seen)) !== "new";

  const comparable = (run: BaseRun): BaseRun => trial.baseline.comparable(run, first.seen.ledger);

  const known = comparable(await trial.baseline.confirmed(command, earlier));
  const isSteady = failingByChance(known, [measuredOf(first.seen)]).length === 0;
  if (isOld(known, first) && isSteady) return excused(first, known);
  if (status === "timed_out") return against(first, known);

  const second = await runAlone(trial, first);
  if (second.result.verdict === "passed") return { ...second, base: known };

  const base = known.isRepeated ? known : comparable(await trial.baseline.again(command, earlier));
  const old = [first, second].find((it) => isOld(base, it));
  if (!old) return against(first, base);

  const byChance = failingByChance(base, [first.seen, second.seen].map(measuredOf));
  return excused({ ...old, byChance, result: { ...old.result, flaky: true } }, base);
}

function against(checked: Checked, base: BaseRun): Checked {
  return { ...checked, base, result: { ...checked.result, before: base.record } };
}

function excused(checked: Checked, base: BaseRun): Checked {
  return against({ ...checked, result: { ...checked.result, verdict: "already_failing" } }, base);
}

/** In a new checkout, or a check could pass thanks to what its first run left behind. */
async function runAlone(trial: Trial, { earlier, result }: Checked): Promise<Checked> {
  await trial.beside.stop();

  const seen = await inFreshCheckout(trial.verifier, trial.commit, async (checkout) => {
    const run = await replay(trial, checkout, earlier);
    return run(result.after.command);
  });
  const verdict = seen.record.status === "passed" ? "passed" : "failed";

  return { seen, earlier, result: { ...result, verdict, after: seen.record, flaky: true } };
}

/** Gives a checkout its history, and returns the way to go on from there. */
async function replay(
  { verifier, commit, overlay }: Trial,
  checkout: Checkout,
  commands: readonly string[],
): Promise<Watcher> {
  for (const [path, bytes] of overlay ?? []) await checkout.files.write(path, bytes);
  const watcher = watch(verifier, checkout, commit);

  async function run(command: string): Promise<Watched> {
    const seen = await watcher(command);
    return { ...seen, rewritten: seen.rewritten?.filter((path) => !overlay?.has(path)) };
  }

  for (const command of commands) await run(command);
  return run;
}
