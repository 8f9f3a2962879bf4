// Which commands a verification runs, and whose word each of them is.
import { isTestPath } from "../ecosystems/test-path.js";
import { runsIn } from "../project/package-changes.js";
import type { Subject } from "./bench.js";
import type { PlannedCheck } from "./checks.js";
import type { Verifier } from "./parts.js";
import { findRedefinitions, type Redefinitions } from "./redefinitions.js";
import type { VerifyRequest } from "./request.js";
import { isRunnerCommand } from "./runner-command.js";

export interface CheckPlan {
  planned: PlannedCheck[];
  /** The commands that are a test runner's or the project's own. No other can be proof. */
  byRunner: ReadonlySet<string>;
  /** Since before any of the work. The notices are only this round's. */
  redefined: Redefinitions;
  /** Why the commands cannot show all that the project's would, once the change is merged. */
  gaps: string[];
}

export async function planChecks(
  { project, workspace: { history } }: Verifier,
  { claims, beforeEarlierRounds }: VerifyRequest,
  { base, commit }: Subject,
): Promise<CheckPlan> {
  const beforeAllWork = beforeEarlierRounds ?? base;
  const paths = await history.changedPaths(beforeAllWork, commit);
  const { added, notSetUp, removed } = await project.packageChangesIn(commit);
  const canRun = (command: string): boolean => !removed.some((dir) => runsIn(dir, command));
  const [build, checks] = [project.build.filter(canRun), project.checks.filter(canRun)];

  const own = [...build, ...checks];
  const known = [...own, ...project.focusedCommands(paths.filter(isTestPath))];
  const chosen = claims.flatMap(({ check }) => check ?? []);
  const runners = [...own, ...chosen.filter((command) => isRunnerCommand(command, known))];
  const redefined = await findRedefinitions(history, beforeAllWork, commit, runners);

  // What an earlier round redefined has been reported, and approved where that is needed.
  const { notices } = beforeEarlierRounds
    ? await findRedefinitions(history, base, commit, runners)
    : redefined;

  // A command that the change redefines is the model's, whatever its name.
  const byRunner = new Set(runners.filter((command) => !redefined.commands.includes(command)));
  const inOrder = [...own, ...chosen.filter((it) => byRunner.has(it)), ...added, ...chosen];

  function roleOf(command: string): PlannedCheck["role"] {
    if (own.includes(command)) return build.includes(command) ? "build" : "check";
    return added.includes(command) ? "added" : "criterion";
  }

  const planned = [...new Set(inOrder)].map(
    (command): PlannedCheck => ({
      command,
      role: roleOf(command),
      criteria: claims.filter(({ check }) => check === command).map(({ id }) => id),
      pinned: claims.some(({ check, pinned }) => pinned && check === command),
    }),
  );
  const gone = removed
    .filter((dir) => project.checks.some((command) => runsIn(dir, command)))
    .map((dir) => `The package in ${dir} is removed or moved, so its checks no longer run there.`);

  return {
    planned,
    byRunner,
    redefined: { ...redefined, notices: [...notices, ...gone] },
    gaps: notSetUp.map(
      (dir) =>
        `The first tests of the package in ${dir} did not run: set-up installs only what the base needs.`,
    ),
  };
}
