// Whether one step of CI is done already, is run, is taken apart, or is only listed.
import type { Reason } from "../../domain/ci-step.js";
import { isCovered } from "../../ecosystems/shared/ci.js";
import { canGenerate, partsOf, type Turn } from "./generators.js";
import type { Progress } from "./progress.js";
import { type Check, type Item, leavesOf, type Runnable } from "./resolve.js";
import type { Source } from "./sources.js";
import { extrasOf, looksForChanges } from "./work.js";

const MOST_CHECKS = 30;

export type Named = Extract<Item, { text: string }>;

export type Decision =
  /** Forge runs these anyway. */
  | { kind: "done"; checks: Check[] }
  | { kind: "run"; run: Runnable }
  | { kind: "generate"; run: Runnable; turn: Turn }
  | { kind: "split"; items: Item[] }
  | { kind: "list"; reason: Reason };

export function decide(item: Named, from: Source, progress: Progress): Decision {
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

/** The generators in these items, each by its folder and what it comes down to. */
export function makingIn(items: readonly Item[]): string[] {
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

/** `git diff --exit-code` could never fail without the step whose result it judges. */
function followsGap(item: Item, from: Source, { gaps }: Progress): boolean {
  if (item.kind !== "check" && !(item.kind === "group" && item.inseparable)) return false;

  const checks = checksIn([item]);
  if (checks.length === 0 || !checks.every((it) => it.asserts)) return false;

  const spansJob = !!from.job && looksForChanges(item.text);
  return gaps.some((it) => it.from === from || (spansJob && it.from.job === from.job));
}

/** The checks whose suite runs, but without their options or variables. */
export function lacking(items: readonly Item[], { suites, env }: Progress): Check[] {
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

export function checksIn(items: readonly Item[]): Check[] {
  return leavesOf(items).filter((it) => it.kind === "check");
}
