// Runs the project's commands and the criteria's on the change.
import type { CheckResult, CommandRecord } from "../../core/evidence.js";
import type { Checkout } from "../../workspace/workspace.js";
import { beforeForge } from "../before-forge.js";
import { measure, measureUntilFailure, type Observation, observe } from "../command.js";
import { type Baseline, buildBefore } from "./baseline.js";
import { inFreshCheckout, NAME_EVERY_TEST, type Verifier } from "./bench.js";
import { chainedSteps } from "./chains.js";

export interface Trial {
  verifier: Verifier;
  baseline: Baseline;
  commit: string;
  checkout: Checkout;
  /** Files to write over the commit's own. */
  overlay?: ReadonlyMap<string, Buffer>;
}

export interface Checked {
  result: CheckResult;
  seen: Observation;
}

export interface PlannedCheck extends Pick<CheckResult, "role" | "criteria"> {
  command: string;
  /** Making it pass is the task. */
  pinned?: boolean;
}

/** In order, and no further than a build that the change breaks. */
export async function runChecks(trial: Trial, planned: PlannedCheck[]): Promise<Checked[]> {
  const checked: Checked[] = [];

  for (const check of planned) {
    const one = await runCheck(trial, check);
    checked.push(one);
    if (check.role === "build" && one.result.verdict === "failed") break;

    if (one.result.verdict === "already_failing") checked.push(...(await runSteps(trial, check)));
  }
  return checked;
}

export async function applyOverlay({ overlay }: Trial, checkout: Checkout): Promise<void> {
  for (const [path, bytes] of overlay ?? []) await checkout.files.write(path, bytes);
}

async function runCheck(trial: Trial, check: PlannedCheck): Promise<Checked> {
  const { command, role, criteria, pinned } = check;
  const preamble = criteria.length > 0 ? NAME_EVERY_TEST : undefined;
  const seen = await observe(trial.verifier, trial.checkout, command, { preamble });
  const after = seen.record;

  // A criterion's own check is expected to fail before the change, so that is no excuse.
  if (role === "criterion" || pinned) {
    const verdict = after.status === "passed" ? "passed" : "failed";
    return { seen, result: { role, criteria, after, verdict } };
  }

  const judged = await trial.baseline.judge(after, () => runAgain(trial, command));
  return { seen, result: { role, criteria, ...judged } };
}

/** A step that already fails ends its chain, and would hide what the change does to the rest. */
async function runSteps(trial: Trial, { command }: PlannedCheck): Promise<Checked[]> {
  const { workspace, recorder } = trial.verifier;
  const steps = await chainedSteps(command, (path) =>
    workspace.history.readFile(beforeForge(recorder.state.start), path),
  );

  const checked: Checked[] = [];
  for (const step of steps) {
    checked.push(await runCheck(trial, { command: step, role: "step", criteria: [] }));
  }
  return checked;
}

/** In a new checkout, or a check could pass thanks to what its first run left behind. */
function runAgain(trial: Trial, command: string): Promise<CommandRecord> {
  const { verifier, commit } = trial;

  return inFreshCheckout(verifier, commit, async (checkout) => {
    await applyOverlay(trial, checkout);
    await measureUntilFailure(verifier, checkout, buildBefore(verifier.project.build, command));
    return measure(verifier, checkout, command);
  });
}
