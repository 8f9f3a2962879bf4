// Which of the things that the project's CI runs become checks, each suite once.
import type { Reason, StepNotRun } from "../../domain/ci-step.js";
import { type DryRun, isCovered } from "../../ecosystems/shared/ci.js";
import { inFolder, type Package, quote } from "../../ecosystems/shared/package.js";
import { statementsOf } from "../../ecosystems/shared/shell.js";
import type { Tree } from "../../ecosystems/shared/tree.js";
import { clip } from "../../text/truncate.js";
import { firstLine } from "../../text/words.js";
import { canGenerate, findGenerators, partsOf, type Turn } from "./generators.js";
import {
  type Check,
  type Item,
  leavesOf,
  type Runnable,
  resolveScript,
  scopeOf,
} from "./resolve.js";
import { type IsProvided, readSources, type Source } from "./sources.js";
import { assignmentsOf, extrasOf, looksForChanges, variablesOf, workOf } from "./work.js";
import { CI_VALUE, type Job, type Values } from "./workflows.js";

const MOST_CHECKS = 30;
const MOST_LISTED = 50;
const LONGEST_STEP = 120;

export interface CiPlan {
  /** The whole build, with CI's steps that generate or compile. */
  build: string[];
  /** Beyond those that were given. */
  checks: { dir: string; command: string }[];
  /** What set-up must add. */
  install: string[];
  /** Installs dependencies in the versions that the tests have in CI. */
  pins: string[];
  notRun: StepNotRun[];
  /** By the check, for each that is one linter. None for the checks of forge.yml. */
  dryRuns: Map<string, DryRun & { source: string }>;
  /** The job that runs the tests. */
  testJob?: Job;
  env: Values;
}

interface Given {
  /** What Forge runs in any case. */
  build: readonly string[];
  checks: readonly string[];
  /** forge.yml names the build, so nothing is added to it. */
  isBuildClosed: boolean;
  /** forge.yml names the checks, so none is added. */
  closed: boolean;
  env(detected: Values): Values;
  isProvided: IsProvided;
}

interface Progress extends Omit<CiPlan, "build" | "pins">, Pick<Given, "closed" | "isBuildClosed"> {
  generators: ReadonlyMap<Item, Turn>;
  /** What they add to the build, before and after its own commands. */
  first: string[];
  built: string[];
  /** The generators that run already. */
  made: Set<string>;
  /** What was not run so far. */
  gaps: { from: Source; reason: Reason }[];
  suites: Set<string>;
  /** The lines that Forge's own commands reach, whatever it would think of them as steps. */
  reached: ReadonlySet<string>;
  /** Forge's own commands that run a single suite, by that suite. */
  own: ReadonlyMap<string, string>;
}

type Named = Extract<Item, { text: string }>;

type Decision =
  /** Forge runs these anyway. */
  | { kind: "done"; checks: Check[] }
  | { kind: "run"; run: Runnable }
  | { kind: "generate"; run: Runnable; turn: Turn }
  | { kind: "split"; items: Item[] }
  | { kind: "list"; reason: Reason };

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

function checksIn(items: readonly Item[]): Check[] {
  return leavesOf(items).filter((it) => it.kind === "check");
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

/** The generators in these items, each by its folder and what it comes down to. */
function makingIn(items: readonly Item[]): string[] {
  return items.flatMap((it) =>
    "items" in it ? [...(it.makes ? [keyOf(it, it.makes)] : []), ...makingIn(it.items)] : [],
  );
}

function keyOf(item: Item, { dir, command }: Runnable): string {
  return `${dir}: ${
    checksIn([item])
      .map(({ text }) => text)
      .join("\n") || command
  }`;
}

function keepDryRun(
  command: string | undefined,
  check: Check | undefined,
  { source }: Source,
  { dryRuns }: Progress,
): void {
  if (command && check?.dryRun) dryRuns.set(command, { ...check.dryRun, source });
}

function decide(item: Named, from: Source, progress: Progress): Decision {
  const { reached, suites, generators } = progress;
  const turn = generators.get(item);
  if (turn && "makes" in item && item.makes)
    return decideGenerator(item, item.makes, turn, from, progress);
  if (followsGap(item, from, progress)) return { kind: "list", reason: "follows" };

  const parts = partsOf([item]);
  const hasGenerator = parts.some((it) => generators.has(it));
  const isRefused = item.kind === "left" || item.kind === "barred";
  if (isRefused && reached.has(item.text)) return { kind: "done", checks: [] };

  const leaves = leavesOf([item]);
  const checks = checksIn(leaves);
  const fresh = checks.filter(({ suite }) => !isCovered(suite, suites));
  const refusal = leaves.filter((it) => it.kind === "left").find((it) => !reached.has(it.text));

  const isPublishing = isRefused && item.reason === "publishes" && checks.length === 0;
  if (fresh.length === 0 && !refusal && !isPublishing) {
    if (hasGenerator && item.kind === "group") return { kind: "split", items: item.items };
    if (lacking(checks, progress).length > 0) return decideExtras(item, from, progress);

    return { kind: "done", checks: isRefused ? [] : checks };
  }
  if (isRefused) return { kind: "list", reason: item.reason };

  const run =
    item.kind === "check" ? !item.dependent && item.run : canRunWhole(item, fresh) && item.whole;
  const feedsTests = parts.some((it) => (generators.get(it) ?? "checks") !== "checks");
  const mustSplit =
    item.kind === "group" &&
    ((feedsTests && !checks.some((it) => it.isTest)) ||
      parts.some((it) => followsGap(it, from, progress)));
  if (run && !mustSplit) return asCheck(run, progress);

  if (item.kind === "check") return { kind: "list", reason: "elsewhere" };
  return item.inseparable
    ? { kind: "list", reason: refusal?.reason ?? whyNotWhole(item, fresh) }
    : { kind: "split", items: item.items };
}

function asCheck(run: Runnable, { closed, checks }: Progress): Decision {
  if (closed) return { kind: "list", reason: "not_configured" };
  return checks.length < MOST_CHECKS ? { kind: "run", run } : { kind: "list", reason: "too_many" };
}

function decideGenerator(
  item: Named,
  run: Runnable,
  turn: Turn,
  from: Source,
  progress: Progress,
): Decision {
  const leaves = leavesOf([item]);
  const checks = checksIn(leaves);
  const key = keyOf(item, run);
  const runsEarlier =
    turn === "checks" &&
    [...progress.generators].some(([it, its]) => its !== "checks" && makingIn([it]).includes(key));
  const isSetUp =
    leaves.some(({ kind }) => kind === "preparation") &&
    leaves.every(({ kind }) => kind === "preparation" || kind === "utility");
  const isReached =
    progress.reached.has(item.text) ||
    (checks.length > 0 && leaves.every((it) => "text" in it && progress.reached.has(it.text)));
  if (isSetUp || isReached || progress.made.has(key) || runsEarlier)
    return { kind: "done", checks: [] };

  if (!canGenerate(item) || lacksStep(from, progress)) {
    const needsNetwork = leaves.some((it) => it.kind === "left" && it.reason === "network");
    return { kind: "list", reason: needsNetwork ? "network" : "generator" };
  }
  const isClosed = progress.closed || (progress.isBuildClosed && turn !== "checks");
  return isClosed ? { kind: "list", reason: "not_configured" } : { kind: "generate", run, turn };
}

/** `git diff --exit-code` could never fail without the step whose result it judges. */
function followsGap(item: Item, from: Source, { gaps }: Progress): boolean {
  if (item.kind !== "check" && !(item.kind === "group" && item.inseparable)) return false;

  const checks = checksIn([item]);
  if (checks.length === 0 || !checks.every((it) => it.asserts)) return false;

  const spansJob = !!from.job && looksForChanges(item.text);
  return gaps.some((it) => it.from === from || (spansJob && it.from.job === from.job));
}

/** The checks whose suite runs, but without their options or variables. */
function lacking(items: readonly Item[], { suites, env }: Progress): Check[] {
  return checksIn(items).filter(
    (it) => isCovered(it.suite, suites) && extrasOf(it, env).some((work) => !suites.has(work)),
  );
}

function decideExtras(item: Named, from: Source, progress: Progress): Decision {
  if (item.kind === "barred") return { kind: "list", reason: item.reason };
  if (item.kind === "check" && item.isAddition && isLikeTestJob(from, progress))
    return asCheck(item.run, progress);

  const checks = checksIn([item]);
  const isDivisible = item.kind === "group" && !item.inseparable;
  const saysTooLittle = checks.length > 1 || item.text.trim().includes("\n");
  return isDivisible && (saysTooLittle || checks.some((it) => it.isAddition))
    ? { kind: "split", items: item.items }
    : { kind: "list", reason: "options" };
}

/** Set-up follows the tests' job. What else a job installs or starts, its tests would lack. */
function isLikeTestJob(from: Source, progress: Progress): boolean {
  const { job } = from;
  if (!job) return true;

  const isPrepared = job.steps.every(
    ({ run }) =>
      !/\b(?:install|sync)\b/.test(run) || progress.testJob?.steps.some((it) => it.run === run),
  );
  return isPrepared && !lacksStep(from, progress) && job.services.length + job.secrets.length === 0;
}

/** An earlier step of its job, which was not run, may fetch or start something. */
function lacksStep({ job }: Source, { gaps }: Progress): boolean {
  return gaps.some(
    ({ from, reason }) => job && from.job === job && /network|program|generator/.test(reason),
  );
}

function canRunWhole(item: Item, fresh: readonly Check[]): boolean {
  const isClean = (it: Item): boolean => {
    // A target such as `build` is no check, but one may depend on it.
    if (it.kind === "group" || (it.kind === "barred" && it.reason === "no_check"))
      return it.items.every(isClean);
    return (
      it.kind === "utility" || (it.kind === "check" && !it.unsafeAsWritten && fresh.includes(it))
    );
  };
  return isClean(item);
}

function whyNotWhole(item: Item, fresh: readonly Check[]): Reason {
  const checks = checksIn([item]);
  if (checks.length > fresh.length) return "overlaps";
  return checks.some((it) => it.unsafeAsWritten) ? "rewrites" : "network";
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
