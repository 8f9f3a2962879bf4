import { FLOWS } from "../../domain/flow.js";
import type { Lesson, LessonDraft } from "../../domain/lesson.js";
import type { Repository } from "../../domain/repository.js";
import type { RunState } from "../../domain/run-state.js";
import { getPull } from "../../github/pulls.js";
import { appliedLessons } from "../../memory/recall.js";
import type { Store } from "../../store/open.js";
import { recordFeedback } from "../../store/queries/feedback.js";
import { addLesson, countUses, listLessons, updateLessons } from "../../store/queries/lessons.js";
import { findPullRequest, latestPullRequestForIssue } from "../../store/queries/pull-requests.js";
import { getRun, type Run } from "../../store/queries/runs.js";
import { keepEnds } from "../../text/truncate.js";
import { paragraphs } from "../../text/words.js";
import { candidatesNotice } from "../report/lessons.js";
import { commentKey } from "../shared/enqueue.js";
import { stateOf } from "../shared/history.js";
import type { Services } from "../shared/services.js";
import { lessonsApplied, recordUnanswered } from "./for-run.js";
import { tellOfLessons } from "./tell.js";

const CI_TEXT_ROOM = 8000;

/** Moves what a finished run did with memory from its log into the store. */
export async function afterRun(
  services: Services,
  repository: Repository,
  runId: string,
): Promise<void> {
  const { db } = services.store;
  const run = await getRun(db, runId);
  const state = await stateOf(db, runId);
  if (!run) return;

  await recordUnanswered(services, run, state);
  if (!state) return;

  if (FLOWS[run.kind].repairsCi && run.result !== "published") {
    await recordUnrepaired(services, run, state);
  }
  if (!state.lessons) return;

  const { recalled, caught } = state.lessons;
  const changed = state.commits.flatMap(({ paths }) => paths);
  const applied = appliedLessons(state.lessons, changed);
  await countUses(db, repository.id, runId, { recalled, applied, caught });

  await tellPull(services, repository, run, state);
}

/** A repair is recorded when CI confirms it. Neither has `words`: a log is nobody's teaching. */
function recordUnrepaired({ store, redactor }: Services, run: Run, state: RunState): Promise<void> {
  const { task, account } = state;
  const text = paragraphs(task.goal, ...task.context.map((block) => block.text));

  return recordFeedback(store.db, [
    {
      runId: run.id,
      itemId: "CI",
      repositoryId: run.repositoryId,
      pullNumber: run.subject,
      source: "ci",
      author: "CI",
      text: keepEnds(redactor.redact(text), CI_TEXT_ROOM),
      outcome: "unanswered",
      reply: redactor.redact(account),
    },
  ]);
}

/** Lists the candidates, and on a person's pull request, whose body is theirs, the lessons too. */
async function tellPull(
  { store, github }: Services,
  repository: Repository,
  run: Run,
  { lessons, outcome }: RunState,
): Promise<void> {
  const number = await pullOf(store, run);
  if (number === undefined) return;

  const proposed = lessons?.proposed ?? [];
  const own = await findPullRequest(store.db, repository.id, number);
  const applied = !own && outcome && run.result === "published" ? lessonsApplied([outcome]) : "";
  if (!applied && proposed.length === 0) return;

  const client = await github.open(repository);
  const open = proposed.length > 0 && (await getPull(client, number)).open;
  const candidates = open ? await storeCandidates(store, run, number, proposed) : [];
  const text = paragraphs(applied, candidatesNotice(candidates));
  if (text) await tellOfLessons(client, { number, run }, commentKey("lessons", run.id), text);

  // A merge accepts only what had been listed by then, so only now do they wait for one.
  if (candidates.length > 0 && (await getPull(client, number)).open) {
    const ids = candidates.map(({ id }) => id);
    await updateLessons(store.db, repository.id, ids, { listed: true });
  }
}

async function pullOf({ db }: Store, run: Run): Promise<number | undefined> {
  if (FLOWS[run.kind].subject === "pull") return run.subject;
  if (run.result !== "published" && run.result !== "draft") return undefined;

  return (await latestPullRequestForIssue(db, run.repositoryId, run.subject))?.number;
}

function storeCandidates(
  store: Store,
  { id: cause, repositoryId }: Run,
  pullNumber: number,
  proposed: readonly LessonDraft[],
): Promise<Lesson[]> {
  return store.transaction(async (tx) => {
    const earlier = (await listLessons(tx, repositoryId)).filter((it) => it.cause === cause);
    if (earlier.length > 0) return earlier;

    const added: Lesson[] = [];
    for (const draft of proposed) {
      added.push(await addLesson(tx, repositoryId, draft, { cause, pullNumber }));
    }
    return added;
  });
}
