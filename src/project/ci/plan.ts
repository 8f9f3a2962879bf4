// Which of the things that the project's CI runs become checks, each suite once.
import type { Reason, StepNotRun } from "../../domain/ci-step.js";
import { type DryRun, isCovered } from "../../ecosystems/shared/ci.js";
import { inFolder, type Package, quote } from "../../ecosystems/shared/package.js";
import { statementsOf } from "../../ecosystems/shared/shell.js";
import type { Tree } from "../../ecosystems/shared/tree.js";
import { clip } from "../../text/truncate.js";
import { firstLine } from "../../text/words.js";
import {
  type Check,
  type Item,
  leavesOf,
  type Runnable,
  resolveScript,
  scopeOf,
} from "./resolve.js";
import { type IsProvided, readSources, type Source } from "./sources.js";
import { CI_VALUE, type Job, type Values } from "./workflows.js";

const MOST_CHECKS = 30;
const MOST_LISTED = 50;
const LONGEST_STEP = 120;

export interface CiPlan {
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
  commands: readonly string[];
  /** forge.yml names the checks, so none is added. */
  closed: boolean;
  env(detected: Values): Values;
  isProvided: IsProvided;
}

interface Progress extends Omit<CiPlan, "testJob" | "pins"> {
  closed: boolean;
  suites: Set<string>;
  /** The lines that Forge's own commands reach, whatever it would think of them as steps. */
  reached: ReadonlySet<string>;
  /** Forge's own commands that run a single suite, by that suite. */
  own: ReadonlyMap<string, string>;
}

type Decision =
  /** Forge runs these anyway. */
  | { kind: "done"; checks: Check[] }
  | { kind: "run"; run: Runnable }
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

  for (const command of given.commands) {
    const items = await resolveScript(command, scope);
    const only = onlyCheck(items);
    own.push(...items);
    if (only) bySuite.set(only.suite, command);
  }

  const sources = await readSources(jobs, scope, given.isProvided);
  const tests = findTests(sources);
  const progress: Progress = {
    checks: [],
    install: [],
    notRun: [],
    dryRuns: new Map(),
    own: bySuite,
    env: given.env(tests?.env ?? {}),
    closed: given.closed,
    suites: new Set(checksIn(own).flatMap(workOf)),
    reached: new Set(textsIn(own)),
  };
  for (const source of sources) take(source.item, source, progress);

  const listed = new Map(progress.notRun.toReversed().map((it) => [it.step, it]));
  return {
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

function workOf({ suite, extras }: Check): string[] {
  return extras ? [suite, `${suite} with ${extras}`] : [suite];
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

  const decision = decide(item, progress);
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
    case "split":
      for (const inner of decision.items) take(inner, from, progress);
      break;
    case "list": {
      const step = clip(firstLine(item.text.trim()).replaceAll(CI_VALUE, "…"), LONGEST_STEP);
      if (!from.optional)
        progress.notRun.push({ source: from.source, step, reason: decision.reason });
    }
  }
}

function keepDryRun(
  command: string | undefined,
  check: Check | undefined,
  { source }: Source,
  { dryRuns }: Progress,
): void {
  if (command && check?.dryRun) dryRuns.set(command, { ...check.dryRun, source });
}

function decide(item: Extract<Item, { text: string }>, progress: Progress): Decision {
  const { reached, suites, closed } = progress;
  const isRefused = item.kind === "left" || item.kind === "barred";
  if (isRefused && reached.has(item.text)) return { kind: "done", checks: [] };

  const leaves = leavesOf([item]);
  const checks = checksIn(leaves);
  const fresh = checks.filter(({ suite }) => !isCovered(suite, suites));
  const refusal = leaves.filter((it) => it.kind === "left").find((it) => !reached.has(it.text));

  const isPublishing = isRefused && item.reason === "publishes" && checks.length === 0;
  if (fresh.length === 0 && !refusal && !isPublishing) {
    const lacksExtras = checks.some((it) => it.extras && !workOf(it).every((w) => suites.has(w)));
    if (lacksExtras) {
      const isDivisible = item.kind === "group" && !item.inseparable;
      return isDivisible
        ? { kind: "split", items: item.items }
        : { kind: "list", reason: isRefused ? item.reason : "options" };
    }
    return { kind: "done", checks: isRefused ? [] : checks };
  }
  if (isRefused) return { kind: "list", reason: item.reason };

  const run =
    item.kind === "check" ? !item.dependent && item.run : canRunWhole(item, fresh) && item.whole;
  if (run && closed) return { kind: "list", reason: "not_configured" };
  if (run && progress.checks.length >= MOST_CHECKS) return { kind: "list", reason: "too_many" };
  if (run) return { kind: "run", run };

  if (item.kind === "check") return { kind: "list", reason: "elsewhere" };
  return item.inseparable
    ? { kind: "list", reason: refusal?.reason ?? whyNotWhole(item, fresh) }
    : { kind: "split", items: item.items };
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
function adopt(
  { dir, command, variables }: Runnable,
  checks: Check[],
  progress: Progress,
): string | undefined {
  const values = new Map(
    variables.map((it) => [it.split("=")[0] ?? "", it.slice(it.indexOf("=") + 1)]),
  );
  const own = [...values]
    .filter(([name, value]) => progress.env[name] !== value)
    .map(([name, value]) => `${name}=${quote(value)}`);

  const isScript = command.includes("\n");
  const isCompound = /[|;&$]/.test(command);
  const scene =
    own.length > 0 && (isScript || isCompound) ? `export ${own.join(" ")} &&` : own.join(" ");
  const body = isScript ? `bash -ec ${quote(command)}` : command;

  const whole = `${scene} ${body}`.trim();

  progress.checks.push({ dir, command: whole });
  progress.install.push(...installsOf(checks));
  for (const work of checks.flatMap(workOf)) progress.suites.add(work);
  return inFolder(dir, [whole])[0];
}
