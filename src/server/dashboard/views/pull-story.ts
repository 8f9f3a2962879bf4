// A run among the others on its issue and pull request: what came before it, and what since.
import { FLOWS } from "../../../domain/flow.js";
import type { Outcome } from "../../../domain/outcome.js";
import { foldEvents } from "../../../domain/run-fold.js";
import type { RunState } from "../../../domain/run-state.js";
import type { Db } from "../../../store/database/db.js";
import {
  findPullRequest,
  latestPullRequestForIssue,
} from "../../../store/queries/pull-requests.js";
import {
  type PullEnd,
  readMilestones,
  readPullEnd,
  runsOnSubjects,
} from "../../../store/queries/run-views.js";
import type { Run } from "../../../store/queries/runs.js";
import { type Parts, redacted } from "./parts.js";
import type { RunView } from "./run-view.js";

export interface PullStory {
  pull?: { number: number; url?: string; end?: PullEnd };
  /** Of the runs that pushed to the pull request before this one, oldest first. */
  earlier: Outcome[];
  /** The newest run that has taken this one's place. */
  successor?: Pick<Run, "id" | "kind">;
}

export async function readPullStory({ store, redactor }: Parts, run: RunView): Promise<PullStory> {
  const { db } = store;
  const number = await pullNumberOf(db, run);
  const own = number ? await findPullRequest(db, run.repositoryId, number) : undefined;

  const subjects = [run.subject, number ?? [], own?.issue ?? []].flat();
  const runs = await runsOnSubjects(db, run.repositoryId, subjects);
  const place = runs.findIndex(({ id }) => id === run.id);

  const end = number ? await readPullEnd(db, run.repositoryId, number) : undefined;
  // Forge is not told of a reopening, but a later run on the pull request shows one.
  const wasReopened =
    !!end && !end.merged && runs.some((it) => it.subject === number && it.createdAt > end.closedAt);
  const url = run.pullUrl ?? (run.webUrl && `${run.webUrl}/pull/${number}`);

  return redacted(redactor, {
    pull: number ? { number, url, end: wasReopened ? undefined : end } : undefined,
    earlier: await earlierRounds(db, run, runs.slice(0, place)),
    successor: await successorOf(db, run, runs.slice(place + 1)),
  });
}

async function pullNumberOf(db: Db, run: RunView): Promise<number | undefined> {
  if (run.isOnPull) return run.subject;

  const opened = /\/(\d+)$/.exec(run.pullUrl ?? "")?.[1];
  if (opened) return Number(opened);
  return (await latestPullRequestForIssue(db, run.repositoryId, run.subject))?.number;
}

async function stateOf(db: Db, { id }: Run): Promise<RunState | undefined> {
  return foldEvents(await readMilestones(db, id));
}

/** As the pull request's report counts them. */
async function earlierRounds(db: Db, run: RunView, before: Run[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  if (FLOWS[run.kind].opensPull) return outcomes;

  for (const other of before.filter(({ branch }) => branch === run.branch).reverse()) {
    const { pushed, outcome } = (await stateOf(db, other)) ?? {};
    if (!outcome || pushed?.branch !== run.branch) continue;

    outcomes.unshift(outcome);
    if (FLOWS[other.kind].opensPull) break;
  }
  return outcomes;
}

async function successorOf(db: Db, run: RunView, after: Run[]): Promise<PullStory["successor"]> {
  if (run.kind === "ask") return undefined;

  for (const later of after.filter(({ kind }) => kind !== "ask").reverse()) {
    if (await replaces(db, later, run)) return { id: later.id, kind: later.kind };
  }
  return undefined;
}

/** A verdict stands until there is one on another commit. A run with none gives way to any retry. */
async function replaces(db: Db, later: Run, run: RunView): Promise<boolean> {
  const stands = run.kind === "verify" ? run.evidence?.commit : run.pushed;
  if (!stands && later.kind === run.kind) return true;

  const { pushed, evidence } = (await stateOf(db, later)) ?? {};
  if (later.kind !== "verify") return pushed?.branch === later.branch;

  return !!stands && !!evidence && (run.kind === "verify" || evidence.commit !== stands);
}
