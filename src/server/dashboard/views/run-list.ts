// The runs of a list, each with the verdict that its own page has.
import { LRUCache } from "lru-cache";
import { hasVerdict } from "../../../app/shared/request.js";
import { readEndsMark } from "../../../store/queries/run-views.js";
import { listRuns, type Run, type RunFilter } from "../../../store/queries/runs.js";
import type { Parts } from "./parts.js";
import { readPullStory } from "./pull-story.js";
import { type RunRow, rowsOf, viewRunWithoutDiff } from "./run-view.js";
import { type Badge, stateBadge } from "./run-words.js";
import { type RunVerdict, verdictOn } from "./verdict.js";

export interface ListedRun extends RunRow {
  /** The verdict, if the run left one on a pull request. Otherwise its state, or how it ended. */
  badge: Badge;
  headline?: string;
}

const MOST_KEPT = 500;

/**
 * A verdict takes a dozen queries, and the list is fetched every two seconds. So each is kept until
 * another run ends or a pull request is closed, which is when it can change.
 */
export function createRunLister(parts: Parts): (filter: RunFilter) => Promise<ListedRun[]> {
  const kept = new LRUCache<string, { verdict?: RunVerdict }>({ max: MOST_KEPT });

  async function verdictOf(run: Run, mark: string): Promise<RunVerdict | undefined> {
    const key = `${run.id} ${mark}`;
    const known = kept.get(key);
    if (known) return known.verdict;

    const view = await viewRunWithoutDiff(parts, run);
    const verdict = verdictOn(view, await readPullStory(parts, view));
    kept.set(key, { verdict });
    return verdict;
  }

  return async (filter) => {
    const runs = await listRuns(parts.store.db, filter);
    const mark = await readEndsMark(parts.store.db);
    const verdicts = new Map<string, RunVerdict | undefined>();

    for (const run of runs.filter(hasVerdict)) {
      verdicts.set(run.id, await verdictOf(run, mark));
    }

    return (await rowsOf(parts, runs)).map((row) => {
      const verdict = verdicts.get(row.id);
      return { ...row, badge: verdict ?? stateBadge(row), headline: verdict?.headline };
    });
  };
}
