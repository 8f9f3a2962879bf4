import type { MappedFile, RepoMap } from "./mapper.js";
import type { Query } from "./query.js";
import type { Role } from "./roles.js";
import { signalsOf } from "./signals.js";

type Signal = keyof ReturnType<typeof signalsOf>;

/** Fitted to the fix commits of the tuning projects that docs/repo-map.md lists. */
const WEIGHTS: readonly (readonly [Signal, number])[] = [["text", 3]];

/** Most tasks change source, and its tests are shown with it. */
const HANDICAPS: Readonly<Record<Role, number>> = {
  source: 0,
  test: 5,
  example: 4,
  config: 4,
  docs: 3,
  other: 4,
  generated: 8,
};

/** Every file, the likeliest to need changing first. */
export function rankFiles(map: RepoMap, query: Query): MappedFile[] {
  const signals = signalsOf(map, query);
  const scoreOf = (index: number): number =>
    WEIGHTS.reduce((sum, [signal, weight]) => sum + weight * (signals[signal][index] ?? 0), 0);

  return map.files
    .map((file, index) => ({ file, score: scoreOf(index) - HANDICAPS[file.role] }))
    .sort((a, b) => b.score - a.score)
    .map(({ file }) => file);
}
