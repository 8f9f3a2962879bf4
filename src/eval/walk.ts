import { StopRequest } from "../domain/errors.js";
import { count } from "../text/words.js";
import type { Survey } from "./examine.js";
import type { Candidate } from "./history.js";

/** After this many in a row, the fault is the machine's or the model's, and not one commit's. */
const MOST_FAILURES = 5;

/** What became of one commit. */
export interface Visit {
  /** It is one of the wanted tasks. */
  counts?: boolean;
  /** Something broke. Undefined when nothing was run. */
  failed?: boolean;
  /** It changes no source, or no tests. */
  routine?: boolean;
}

/** Visits commits until there are enough tasks. Returns why it ended early, if it did. */
export async function walk(
  { candidates, limit, supplied, progress, signal }: Survey,
  visit: (candidate: Candidate) => Promise<Visit>,
): Promise<string | undefined> {
  const wanted = Math.min(limit, candidates.length);
  let [seen, tasks, routine, failures] = [0, 0, 0, 0];

  try {
    for (const candidate of candidates) {
      if (tasks === limit) break;
      signal.throwIfAborted();
      progress.advance(supplied ? seen : tasks, wanted);

      const visited = await visit(candidate);
      seen += 1;
      if (visited.counts) tasks += 1;
      if (visited.routine) routine += 1;
      if (visited.failed !== undefined) failures = visited.failed ? failures + 1 : 0;

      if (failures === MOST_FAILURES && !supplied) {
        return `Stopped, because ${MOST_FAILURES} commits in a row could not be judged.`;
      }
    }
    return undefined;
  } catch (error) {
    if (signal.reason instanceof StopRequest) return signal.reason.message;
    throw error;
  } finally {
    if (!supplied) {
      const others = `${routine} of them ${routine === 1 ? "does" : "do"} not change both source and tests`;
      progress.line(`Looked at ${count(seen, "commit")}, merges aside. ${others}.`);
    }
  }
}
