// The steps that make what later checks read, such as generated or compiled code.
import { type Item, leavesOf } from "./resolve.js";
import type { Source } from "./sources.js";
import type { Job } from "./workflows.js";

/** When a generator runs: before or after the detected build, or among the checks. */
export type Turn = "first" | "built" | "checks";

/**
 * Those that a check follows, in their job or their target. Another job may build for another
 * purpose, so only the tests' own job adds to the build.
 */
export function findGenerators(
  sources: readonly Source[],
  testJob: Job | undefined,
): Map<Item, Turn> {
  const turns = new Map<Item, Turn>();

  for (const group of new Set(sources.map((it) => it.job ?? it))) {
    const steps = sources.filter((it) => (it.job ?? it) === group).map(({ item }) => item);
    const parts = partsOf(steps);
    const mayBuild = group === testJob || "item" in group;

    for (const [at, part] of parts.entries()) {
      if (!isGenerator(part)) continue;

      const later = parts.slice(at + 1).filter((it) => !isGenerator(it));
      const checks = leavesOf(later.filter(({ kind }) => kind !== "barred")).filter(
        (it) => it.kind === "check",
      );
      const feedsBuild = later.some((it) => it.kind === "preparation" && it.isBuild);

      if (mayBuild && checks.some((it) => it.isTest))
        turns.set(part, feedsBuild ? "first" : "built");
      else if (checks.length > 0) turns.set(part, "checks");
    }
  }
  return turns;
}

/** What can be run or left by itself, in order. */
export function partsOf(items: readonly Item[]): Item[] {
  return items.flatMap((it) =>
    it.kind === "group" && !it.inseparable && !isGenerator(it) ? partsOf(it.items) : [it],
  );
}

function isGenerator(item: Item): boolean {
  return "makes" in item && item.makes !== undefined;
}

/** Whether all that it comes down to is known to work offline. */
export function canGenerate(item: Item): boolean {
  if ("mayNeedMore" in item && item.mayNeedMore) return false;
  if (item.kind === "check") return !item.unsafeAsWritten && !item.isTest;
  if (item.kind === "preparation") return !!item.isBuild;
  if (item.kind === "group" || (item.kind === "barred" && item.reason === "no_check"))
    return item.items.every(canGenerate);
  return item.kind === "utility";
}
