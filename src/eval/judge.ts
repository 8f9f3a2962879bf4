// Runs a commit's own tests on any code. This side knows the future, and no agent works on it.

import type { RepositoryConfig } from "../config/repository.js";
import type { CommandRecord } from "../domain/evidence.js";
import { type CommandContext, type Observation, observe } from "../project/command.js";
import { ecosystemOf } from "../project/manifests.js";
import { findProject, type Project } from "../project/project.js";
import { supplyFor } from "../project/supply.js";
import { NAME_EVERY_TEST, openBench } from "../proof/bench.js";
import { prepareParts, type Verifier } from "../proof/parts.js";
import { findRedefinitions } from "../proof/redefinitions.js";
import { findRoles, pathsWith } from "../proof/roles.js";
import { inSwappedCheckout, swapTests } from "../proof/test-swap.js";
import { lacksCode } from "../proof/verdict.js";
import { firstLine } from "../text/words.js";
import type { Workspace } from "../workspace/workspace.js";
import type { Candidate } from "./history.js";
import { findOwnRelease } from "./own-release.js";
import { setsAStandard, shortfall } from "./shortfall.js";

export interface JudgeContext extends CommandContext {
  workspace: Workspace;
  config: RepositoryConfig;
  /** Each step can take minutes. */
  onStep?(text: string): void;
}

export interface Judgement {
  /** What passes with the real fix, and not here. */
  failing: string[];
  runs: Observation[];
}

export interface Judge {
  /** Of the parent commit. */
  failingBefore: string[];
  needsNewNames: boolean;
  /** A folder in which set-up installs a release of the project itself. */
  ownRelease: string | undefined;
  /** The workspace must hold `commit`. */
  judge(commit: string): Promise<Judgement>;
}

export type Validation =
  | { kind: "valid"; judge: Judge }
  /** `unfit`: the commit makes no task. `broken`: nobody can tell until something is mended. */
  | { kind: "unfit" | "broken"; reason: string; log?: CommandRecord };

/** Each command's two runs with the real fix. What passes in only one of them is flaky. */
type Standards = Map<string, [Observation, Observation]>;

type Run = (command: string) => Promise<Observation>;

/** A task's tests pass with the commit, and fail on its parent. */
export async function validate(
  context: JudgeContext,
  candidate: Candidate,
  testPaths: readonly string[],
): Promise<Validation> {
  const { workspace, config } = context;
  const { history } = workspace;
  const { commit, parent } = candidate;

  const project = await findProject(history, parent, config);
  const choices = commandChoices(project, testPaths);
  if (choices.length === 0) {
    return { kind: "unfit", reason: "no test command was found: give `checks` with --config" };
  }

  context.onStep?.("setting up for its tests");
  const ready = await prepareParts({ ...context, project, commit: parent, trusted: true });
  if (!ready.ok) return { kind: "broken", reason: ready.detail, log: ready.log };

  const verifier = ready.parts;
  const supply = await supplyFor(verifier, commit);
  if (!supply.ok) {
    const reason = `The commit's dependencies were not installed. ${firstLine(supply.reason)}`;
    return { kind: "broken", reason };
  }

  const withTests = <Result>(code: string, work: (run: Run) => Promise<Result>): Promise<Result> =>
    withCommitsTests(verifier, candidate, code, work);

  context.onStep?.("running its tests with it");
  const standards = await withTests(commit, (run) => findStandards(choices, run));
  if (!(standards instanceof Map)) {
    return { kind: "unfit", reason: "its tests do not pass with it", log: standards };
  }

  const judge: Judge["judge"] = (code) => withTests(code, (run) => holdTo(standards, run));
  context.onStep?.("running its tests without it");
  const before = await judge(parent);
  if (before.failing.length === 0) {
    const stillFailing = [...standards.values()].find(([it]) => it.record.status !== "passed");
    const reason = stillFailing
      ? "no test that fails without it passes with it"
      : "its tests pass without it";
    return { kind: "unfit", reason, log: stillFailing?.[0].record };
  }

  const needsNewNames = before.runs.some(lacksCode);
  const ownRelease = await findOwnRelease(verifier, parent);
  const failingBefore = before.failing;
  return { kind: "valid", judge: { failingBefore, needsNewNames, ownRelease, judge } };
}

/** Lists of commands, the best first. Any test may read a fixture, so those call for all of them. */
function commandChoices(project: Project, testPaths: readonly string[]): string[][] {
  const focused = project.focusedCommands(testPaths);
  const { checks } = project;
  const hasFixtures = testPaths.some((path) => project.focusedCommands([path]).length === 0);

  return (hasFixtures ? [checks, focused] : [focused, checks]).filter((it) => it.length > 0);
}

/** The first choice that works with the real fix or, with none, the last command's record. */
async function findStandards(
  choices: readonly string[][],
  run: Run,
): Promise<Standards | CommandRecord | undefined> {
  let last: CommandRecord | undefined;

  for (const commands of choices) {
    const runs: Observation[] = [];
    for (const command of commands) runs.push(await run(command));

    // Beside a test runner, the other checks are linters and the like, which are not tests.
    const byRunner = runs.filter(({ read }) => read.runners.length > 0);
    const tests = byRunner.length > 0 ? byRunner : runs;
    last = tests.find((it) => !setsAStandard(it))?.record;
    if (!tests.some(setsAStandard) || (last && byRunner.length === 0)) continue;

    const standards: Standards = new Map();
    for (const first of tests.filter(setsAStandard)) {
      standards.set(first.record.command, [first, await run(first.record.command)]);
    }
    return standards;
  }
  return last;
}

/** A test counts as failing when it passed twice with the real fix, and fails twice here. */
async function holdTo(standards: Standards, run: Run): Promise<Judgement> {
  const judgement: Judgement = { failing: [], runs: [] };

  for (const [command, [one, other]] of standards) {
    const missedBy = (seen: Observation): string[] =>
      setsAStandard(other) ? common(shortfall(one, seen), shortfall(other, seen)) : [];

    const first = await run(command);
    const again = missedBy(first).length > 0 && first.record.status !== "timed_out";
    const second = again ? await run(command) : first;

    judgement.failing.push(...common(missedBy(first), missedBy(second)));
    judgement.runs.push(second);
  }
  return judgement;
}

/** The names in both lists. Lists that share none still both say that something fails. */
function common(one: readonly string[], other: readonly string[]): string[] {
  const known = new Set(one);
  const shared = other.filter((name) => known.has(name));

  return shared.length > 0 || one.length === 0 ? shared : [...other];
}

/** A built, fresh checkout of `code`, whose tests and fixtures are exactly the commit's. */
async function withCommitsTests<Result>(
  verifier: Verifier,
  { commit, parent }: Candidate,
  code: string,
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  const { project, workspace } = verifier;
  const { history } = workspace;

  // The tests may need dependencies that the commit adds, unless the code has chosen its own.
  const ownManifests = (await history.changes(parent, code)).some(({ path }) => ecosystemOf(path));
  const changes = await history.changes(code, commit);
  const bench = openBench(verifier, {
    commit: ownManifests ? code : commit,
    parent,
    base: code,
    origin: code,
    conflicts: [],
    changes,
    roles: await findRoles(history, { base: code, commit, changes }, project.checks),
  });
  const swap = await swapTests(
    bench,
    { code, tests: commit },
    pathsWith(bench.roles, "test", "runner"),
  );

  // The code under test has no say in what the test commands mean.
  const commands = [...project.build, ...project.checks];
  const { originals } = await findRedefinitions(history, commit, code, commands);

  return inSwappedCheckout(bench, swap, async (checkout) => {
    const run: Run = (it) => observe(verifier, checkout, it, { preamble: NAME_EVERY_TEST });

    for (const [path, bytes] of originals) await checkout.files.write(path, bytes);
    for (const command of project.build) await run(command);
    return work(run);
  });
}
