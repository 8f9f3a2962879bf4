import { isDeepStrictEqual } from "node:util";
import type { MappedFile, RepoMap } from "./map.js";
import type { FilePurpose } from "./purpose.js";
import type { Query } from "./query.js";
import { type Signals, signalsOf } from "./signals.js";

/**
 * Fitted to the fix commits of the tuning projects that docs/tools.md lists, except `mentioned`:
 * commit subjects seldom name a file, and tasks often do.
 */
const WEIGHTS: readonly (readonly [keyof Signals, number])[] = [
  ["text", 3.1],
  ["pairs", 0.7],
  ["names", 1.5],
  ["folder", 1.4],
  ["title", 1.1],
  ["mentioned", 2],
  ["tested", 0.9],
  ["similar", 0.9],
  ["recent", 0.5],
];

/** Most tasks change source, and its tests are shown with it. */
const HANDICAPS: Readonly<Record<FilePurpose, number>> = {
  source: 0,
  test: 5,
  example: 4,
  config: 4,
  docs: 3,
  other: 4,
  generated: 8,
};

/** Every file, the likeliest to need changing first. */
export function rankFiles(map: RepoMap, query: Query): readonly MappedFile[] {
  if (!map.lastRanking || !isDeepStrictEqual(map.lastRanking.query, query)) {
    map.lastRanking = { query, files: rank(map, query) };
  }
  return map.lastRanking.files;
}

function rank(map: RepoMap, query: Query): MappedFile[] {
  const signals = signalsOf(map, query);
  const scoreOf = (index: number): number =>
    WEIGHTS.reduce((sum, [signal, weight]) => sum + weight * (signals[signal][index] ?? 0), 0);

  return map.files
    .map((file, index) => ({ file, score: scoreOf(index) - HANDICAPS[file.purpose] }))
    .sort((a, b) => b.score - a.score)
    .map(({ file }) => file);
}
