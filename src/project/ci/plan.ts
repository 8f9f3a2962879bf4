// Which of the things that the project's CI runs become checks, each suite once.
import type { Reason } from "../../domain/ci-step.js";
import { inFolder, type Package, quote } from "../../ecosystems/shared/package.js";
import { statementsOf } from "../../ecosystems/shared/shell.js";
import type { Tree } from "../../ecosystems/shared/tree.js";
import { clip } from "../../text/truncate.js";
import { firstLine } from "../../text/words.js";
import { checksIn, type Decision, decide, lacking, makingIn, type Named } from "./decide.js";
import { findGenerators } from "./generators.js";
import type { CiPlan, Given, Progress } from "./progress.js";
import { type Check, type Item, type Runnable, resolveScript, scopeOf } from "./resolve.js";
import { readSources, type Source } from "./sources.js";
import { assignmentsOf, variablesOf, workOf } from "./work.js";
import { CI_VALUE, type Job, type Values } from "./workflows.js";

const MOST_LISTED = 50;
const LONGEST_STEP = 120;

export async function planCi(
  tree: Tree,
  jobs: readonly Job[],
  packages: readonly Package[],
  given: Given,
): Promise<CiPlan> {
  const scope = scopeOf(tree, packages);
  const own: Item[] = [];
  const bySuite = new Map<string, string>();

  for (const command of [...given.build, ...given.checks]) {
    const items = await resolveScript(command, scope);
    const only = onlyCheck(items);
    own.push(...items);
    if (only) bySuite.set(only.suite, command);
  }

  const sources = await readSources(jobs, scope, given.isProvided);
  const tests = findTests(sources);
  const env = given.env(tests?.env ?? {});
  const progress: Progress = {
    generators: findGenerators(sources, tests?.job),
    first: [],
    built: [],
    made: new Set(makingIn(own)),
    gaps: [],
    testJob: tests?.job,
    checks: [],
    install: [],
    notRun: [],
    dryRuns: new Map(),
    own: bySuite,
    env,
    closed: given.closed,
    isBuildClosed: given.isBuildClosed,
    suites: new Set(checksIn(own).flatMap((it) => workOf(it, env))),
    reached: new Set(textsIn(own)),
  };
  for (const source of sources) take(source.item, source, progress);

  const listed = new Map(progress.notRun.toReversed().map((it) => [it.step, it]));
  return {
    build: [...progress.first, ...given.build, ...progress.built],
    checks: progress.checks,
    install: [...new Set(progress.install)],
    pins: pinsOf(tests?.job, packages),
    notRun: [...listed.values()].reverse().slice(0, MOST_LISTED),
    dryRuns: progress.dryRuns,
    testJob: tests?.job,
    env: progress.env,
  };
}

/** The first step that runs a test runner, or else the first with any check. */
function findTests(sources: readonly Source[]): Source | undefined {
  const steps = sources.filter(({ job, item }) => job && checksIn([item]).length > 0);
  const tests = steps.filter(({ item }) => checksIn([item]).some((it) => it.isTest));
  return tests.find(({ item }) => item.kind !== "barred") ?? tests[0] ?? steps[0];
}

/** Without a lockfile, set-up would take the latest release, which CI may never have seen. */
function pinsOf(job: Job | undefined, packages: readonly Package[]): string[] {
  const steps = job?.steps.filter(({ condition }) => !condition) ?? [];

  return steps.flatMap(({ dir, runAtNewest }) => {
    const calls = statementsOf(runAtNewest).flatMap(({ plain, calls }) => (plain ? calls : []));
    const readers = packages.filter((it) => it.dir === dir).map(({ ci }) => ci);
    return calls.flatMap(({ words }) => readers.flatMap((ci) => ci.pinnedBy?.(words) ?? []));
  });
}

function textsIn(items: readonly Item[]): string[] {
  return items.flatMap((it) => [
    ...("text" in it ? [it.text] : []),
    ...("items" in it ? textsIn(it.items) : []),
  ]);
}

function onlyCheck(items: readonly Item[]): Check | undefined {
  const [only, ...others] = checksIn(items);
  return others.length === 0 ? only : undefined;
}

function take(item: Item, from: Source, progress: Progress): void {
  if (item.kind === "preparation" || item.kind === "utility") return;

  const decision = decide(item, from, progress);
  switch (decision.kind) {
    case "done":
      if (progress.closed) break;

      progress.install.push(...installsOf(decision.checks));
      for (const check of decision.checks) {
        keepDryRun(progress.own.get(check.suite), check, from, progress);
      }
      break;
    case "run":
      keepDryRun(
        adopt(decision.run, checksIn([item]), progress),
        onlyCheck([item]),
        from,
        progress,
      );
      break;
    case "generate":
      generate(item, decision, progress);
      break;
    case "split":
      for (const inner of decision.items) take(inner, from, progress);
      break;
    case "list":
      list(item, decision.reason, from, progress);
  }
}

function list(item: Named, reason: Reason, from: Source, progress: Progress): void {
  progress.gaps.push({ from, reason });

  // Of a usual target, only what its tests would have gained is missed.
  const isMissed = progress.generators.has(item) || lacking([item], progress).length > 0;
  if (from.optional && !isMissed) return;

  // Without its variables, the step would read like the check that Forge runs.
  const own = checksIn([item]).flatMap((it) => variablesOf(it, progress.env));
  const shown =
    reason === "options" ? own.filter((it) => !item.text.includes(it.replace(/=.*/s, "="))) : [];

  const text = [...shown, firstLine(item.text.trim())].join(" ").replaceAll(CI_VALUE, "…");
  progress.notRun.push({ source: from.source, step: clip(text, LONGEST_STEP), reason });
}

function generate(
  item: Named,
  { run, turn }: Extract<Decision, { kind: "generate" }>,
  progress: Progress,
): void {
  const checks = checksIn([item]);
  const command = commandOf(run, progress.env);

  if (turn === "checks") progress.checks.push({ dir: run.dir, command });
  else progress[turn].push(...inFolder(run.dir, [command]));

  record(checks, progress);
  for (const key of makingIn([item])) progress.made.add(key);
}

function keepDryRun(
  command: string | undefined,
  check: Check | undefined,
  { source }: Source,
  { dryRuns }: Progress,
): void {
  if (command && check?.dryRun) dryRuns.set(command, { ...check.dryRun, source });
}

function installsOf(checks: readonly Check[]): string[] {
  return checks.flatMap(({ install, run }) => inFolder(run.dir, install));
}

/** Returns the command as the project's checks have it. */
function adopt(run: Runnable, checks: Check[], progress: Progress): string | undefined {
  const command = commandOf(run, progress.env);

  progress.checks.push({ dir: run.dir, command });
  record(checks, progress);
  return inFolder(run.dir, [command])[0];
}

function record(checks: readonly Check[], { install, suites, env }: Progress): void {
  install.push(...installsOf(checks));
  for (const work of checks.flatMap((it) => workOf(it, env))) suites.add(work);
}

function commandOf({ command, variables }: Runnable, env: Values): string {
  const own = assignmentsOf(variables, env);
  const isScript = command.includes("\n");
  const isCompound = /[|;&$]/.test(command);
  const scene =
    own.length > 0 && (isScript || isCompound) ? `export ${own.join(" ")} &&` : own.join(" ");
  const body = isScript ? `bash -ec ${quote(command)}` : command;

  return `${scene} ${body}`.trim();
}
