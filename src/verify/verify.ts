import type { CheckResult, CommandRecord, Evidence } from "../core/evidence.js";
import type { Recorder } from "../core/recorder.js";
import { currentCriteria, headOf } from "../core/run-state.js";
import type { Checkout, Workspace } from "../workspace/workspace.js";
import { type CommandContext, measure, measureUntilFailure } from "./command.js";
import { failsTheSameWay } from "./failures.js";
import type { Project } from "./project.js";
import { findRedefinitions, type Redefinitions } from "./redefinitions.js";

export interface Verifier extends CommandContext {
  recorder: Recorder;
  workspace: Workspace;
  project: Project;
  /** The checkout in which set-up ran. The agent never touches it. */
  pristine: Checkout;
}

/** Runs the checks on the run's newest commit, unless that commit already has its evidence. */
export async function verifyHead(verifier: Verifier): Promise<Evidence> {
  const { recorder, workspace, project } = verifier;
  const { state } = recorder;
  const commit = headOf(state).sha;
  if (state.evidence?.commit === commit) return state.evidence;

  await recorder.record({ type: "verification_started", commit });
  const commands = [...project.build, ...project.checks];
  const redefined = await findRedefinitions(workspace.history, state.start.tree, commit, commands);

  const results = [
    ...(await runAsCommitted(verifier, commit)),
    ...(await runAsFirstDefined(verifier, commit, redefined)),
  ];

  const verdict = verdictOf(results);
  const evidence = { commit, verdict, results, redefinitions: redefined.notices };
  await recorder.record({ type: "verification_finished", evidence });
  return evidence;
}

/** The model's commands run last, so that they cannot prepare the ground for the project's. */
function runAsCommitted(verifier: Verifier, commit: string): Promise<CheckResult[]> {
  const { build, checks } = verifier.project;
  const criteria = currentCriteria(verifier.recorder.state);
  const commands = new Set([...build, ...checks, ...criteria.flatMap(({ check }) => check ?? [])]);

  return inFreshCheckout(verifier, commit, async (checkout) => {
    const results: CheckResult[] = [];

    for (const command of commands) {
      const role = build.includes(command)
        ? "build"
        : checks.includes(command)
          ? "check"
          : "criterion";
      const ids = criteria.filter(({ check }) => check === command).map(({ id }) => id);
      const result = await judge(verifier, role, await measure(verifier, checkout, command));

      results.push({ ...result, criteria: ids });
      if (role === "build" && result.verdict === "failed") break;
    }
    return results;
  });
}

/** A check that the change redefines must also pass as it was defined before. */
async function runAsFirstDefined(
  verifier: Verifier,
  commit: string,
  { commands, originals }: Redefinitions,
): Promise<CheckResult[]> {
  if (commands.length === 0) return [];

  return inFreshCheckout(verifier, commit, async (checkout) => {
    for (const [path, bytes] of originals) await checkout.files.write(path, bytes);
    await measureUntilFailure(verifier, checkout, verifier.project.build);

    const results: CheckResult[] = [];
    for (const command of verifier.project.checks) {
      results.push(await judge(verifier, "original", await measure(verifier, checkout, command)));
    }
    return results;
  });
}

async function judge(
  verifier: Verifier,
  role: CheckResult["role"],
  after: CommandRecord,
): Promise<CheckResult> {
  const result = { role, criteria: [], after };
  if (after.status === "passed") return { ...result, verdict: "passed" };

  // A criterion's own check is expected to fail before the change, so that is no excuse.
  if (role === "criterion") return { ...result, verdict: "failed" };

  const before = await baseline(verifier, after.command);
  return {
    ...result,
    before,
    verdict: failsTheSameWay(before, after) ? "already_failing" : "failed",
  };
}

/** The command's result at the start commit, measured at most once per run. */
async function baseline(verifier: Verifier, command: string): Promise<CommandRecord> {
  const { recorder, project } = verifier;
  const known = recorder.state.baseline.get(command);
  if (known) return known;

  const record = await inFreshCheckout(verifier, recorder.state.start.commit, async (checkout) => {
    const position = project.build.indexOf(command);
    const earlier = position < 0 ? project.build : project.build.slice(0, position);

    await measureUntilFailure(verifier, checkout, earlier);
    return measure(verifier, checkout, command);
  });

  await recorder.record({ type: "baseline_measured", record });
  return record;
}

async function inFreshCheckout<Result>(
  { workspace, pristine }: Verifier,
  commit: string,
  work: (checkout: Checkout) => Promise<Result>,
): Promise<Result> {
  const checkout = await workspace.checkout(commit, { dependenciesFrom: pristine });

  try {
    return await work(checkout);
  } finally {
    await checkout.dispose();
  }
}

function verdictOf(results: readonly CheckResult[]): Evidence["verdict"] {
  if (results.some(({ verdict }) => verdict === "failed")) return "failing";
  if (results.some(({ verdict }) => verdict === "already_failing")) return "no_new_failures";

  return results.some(({ role }) => role === "check") ? "verified" : "unchecked";
}
