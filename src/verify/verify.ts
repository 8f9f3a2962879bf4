import { isTestPath } from "../changes/test-path.js";
import type { CheckResult, Evidence } from "../core/evidence.js";
import { currentCriteria, headOf } from "../core/run-state.js";
import type { Criterion } from "../core/task.js";
import { treeBeforeForge } from "./before-forge.js";
import { measureUntilFailure } from "./command.js";
import { type Baseline, openBaseline } from "./proof/baseline.js";
import { inFreshCheckout, openBench, type Verifier } from "./proof/bench.js";
import { applyOverlay, type PlannedCheck, runChecks, type Trial } from "./proof/checks.js";
import { prove } from "./proof/prove.js";
import { isRunnerCommand } from "./proof/runner-command.js";
import { findRedefinitions, type Redefinitions } from "./redefinitions.js";

/** Checks and proves the run's newest commit, unless that commit already has its evidence. */
export async function verifyHead(verifier: Verifier): Promise<Evidence> {
  const { recorder } = verifier;
  const commit = headOf(recorder.state).sha;
  if (recorder.state.evidence?.commit === commit) return recorder.state.evidence;

  await recorder.record({ type: "verification_started", commit });
  const baseline = openBaseline(verifier);
  const evidence = await gather(verifier, baseline, commit).finally(baseline.dispose);

  await recorder.record({ type: "verification_finished", evidence });
  return evidence;
}

async function gather(verifier: Verifier, baseline: Baseline, commit: string): Promise<Evidence> {
  const { recorder, project } = verifier;
  const { history } = verifier.workspace;
  const { start } = recorder.state;
  const base = treeBeforeForge(start);

  const changes = await history.changes(start.tree, commit);
  const paths = (await history.changes(base, commit)).map(({ path }) => path);
  const checks = project.checksFor(paths);
  const criteria = currentCriteria(recorder.state);

  const own = [...project.build, ...project.checks];
  const runners = runnerCommands(criteria, [
    ...own,
    ...project.focusedCommands(paths.filter(isTestPath)),
  ]);
  const redefined = await findRedefinitions(history, base, commit, [...own, ...runners]);

  // What an earlier round redefined has been reported, and approved where that is needed.
  const { notices } = await findRedefinitions(history, start.tree, commit, [...own, ...runners]);

  // A command that the change redefines is the model's, whatever its name.
  const byRunner = new Set(runners.filter((command) => !redefined.commands.includes(command)));
  const planned = planChecks({ build: project.build, checks }, criteria, byRunner);

  return inFreshCheckout(verifier, commit, async (checkout) => {
    const trial = { verifier, baseline, commit, checkout };
    const checked = [
      ...(await runChecks(trial, planned)),
      ...(await runAsFirstDefined(trial, checks, redefined)),
    ];
    const results = checked.map(({ result }) => result);

    return {
      commit,
      verdict: verdictOf(results),
      results,
      redefinitions: notices,
      ...(await prove(openBench(verifier, commit, changes), trial, checked, byRunner)),
    };
  });
}

function runnerCommands(criteria: readonly Criterion[], own: readonly string[]): string[] {
  return criteria.flatMap(({ check }) => (check && isRunnerCommand(check, own) ? check : []));
}

/** The model's own commands run last, so that they cannot prepare the ground for the others. */
function planChecks(
  { build, checks }: { build: readonly string[]; checks: readonly string[] },
  criteria: readonly Criterion[],
  byRunner: ReadonlySet<string>,
): PlannedCheck[] {
  const chosen = criteria.flatMap(({ check }) => check ?? []);

  return [...new Set([...build, ...checks, ...byRunner, ...chosen])].map((command) => ({
    command,
    role: build.includes(command) ? "build" : checks.includes(command) ? "check" : "criterion",
    criteria: criteria.filter(({ check }) => check === command).map(({ id }) => id),
    pinned: criteria.some(({ check, pinned }) => pinned && check === command),
  }));
}

/** A check that the change redefines must also pass as it was defined before. */
async function runAsFirstDefined(
  trial: Trial,
  checks: readonly string[],
  { commands, originals }: Redefinitions,
): ReturnType<typeof runChecks> {
  if (commands.length === 0) return [];

  const { verifier, commit } = trial;
  return inFreshCheckout(verifier, commit, async (checkout) => {
    const original = { ...trial, checkout, overlay: originals };
    await applyOverlay(original, checkout);
    await measureUntilFailure(verifier, checkout, verifier.project.build);

    return runChecks(
      original,
      checks.map((command) => ({ command, role: "original", criteria: [] })),
    );
  });
}

function verdictOf(results: readonly CheckResult[]): Evidence["verdict"] {
  if (results.some(({ verdict }) => verdict === "failed")) return "failing";
  if (results.some(({ verdict }) => verdict === "already_failing")) return "no_new_failures";

  return results.some(({ role }) => role === "check") ? "verified" : "unchecked";
}
