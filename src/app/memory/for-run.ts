// Memory's part in a run, from its start to its report.

import { messageOf } from "../../domain/errors.js";
import { distinctLessons, rootOf, withFolders } from "../../domain/lesson.js";
import type { Memory } from "../../domain/memory-port.js";
import type { FeedbackAnswer, Outcome } from "../../domain/outcome.js";
import type { Recorder } from "../../domain/recorder.js";
import type { RunState } from "../../domain/run-state.js";
import type { FeedbackItem } from "../../domain/task.js";
import { appliedLessons } from "../../memory/recall.js";
import { type Revision, redactCode, revisedCode } from "../../memory/revised-code.js";
import { coverageOf } from "../../memory/rules.js";
import { type NewFeedback, recordFeedback } from "../../store/queries/feedback.js";
import { endLessons, listLessons, retireIdle, updateLessons } from "../../store/queries/lessons.js";
import { storedMemory } from "../../store/queries/lessons-search.js";
import type { Run } from "../../store/queries/runs.js";
import type { Workspace } from "../../workspace/workspace.js";
import { appliedList } from "../report/lessons.js";
import { requestOf } from "../shared/request.js";
import type { Services } from "../shared/services.js";

export interface Answered {
  item: FeedbackItem;
  answer: FeedbackAnswer;
  commit: string | undefined;
}

interface Started extends Services {
  run: Run;
  recorder: Recorder;
  workspace: Workspace;
}

/** Both must have passed, so that a quiet repository keeps its lessons. */
const IDLE = { days: 180, runs: 20 };

/** Beyond this, a remark's code is stored with nothing on which a pattern could be accepted. */
const MOST_CODE = 200_000;

export async function openMemory(started: Started): Promise<Memory> {
  const { store, run, recorder } = started;

  // Later on, the run's view of the default branch may be days old.
  if (run.attempt === 1 && recorder.state.last.seq === 1) {
    await retireIdle(store.db, run.repositoryId, IDLE);
    await retireHomeless(started);
  }
  return storedMemory(store.db, run.repositoryId);
}

async function retireHomeless({ store, run, workspace, recorder }: Started): Promise<void> {
  const scoped = (await listLessons(store.db, run.repositoryId)).filter(
    ({ state, paths }) => state === "active" && paths.length > 0,
  );
  if (scoped.length === 0) return;

  const entries = await workspace.history.listFiles(recorder.state.start.rulesCommit);
  const exists = pathFinder(entries.map(({ path }) => path));
  const found = scoped.filter(({ paths, pathsSeen }) => !pathsSeen && paths.some(exists));
  const gone = scoped.filter(({ paths, pathsSeen }) => pathsSeen && !paths.some(exists));

  const [foundIds, goneIds] = [found.map(({ id }) => id), gone.map(({ id }) => id)];
  await updateLessons(store.db, run.repositoryId, foundIds, { pathsSeen: true });
  await endLessons(store.db, run.repositoryId, goneIds, "retired: its paths are gone");
}

function pathFinder(files: readonly string[]): (glob: string) => boolean {
  const present = withFolders(files);
  const known = new Map<string, boolean>();

  return (glob) => {
    const exists =
      known.get(glob) ??
      (present.has(glob) ||
        (present.has(rootOf(glob)) && files.some(coverageOf({ paths: [glob] }))));

    known.set(glob, exists);
    return exists;
  };
}

/** Stores each answer, with all that the learning call may later see of it. Safe to repeat. */
export async function recordAnswers(
  started: Started,
  answered: readonly Answered[],
  { work }: Outcome,
): Promise<void> {
  const { store, run, redactor } = started;
  const redact = (text: string): string => redactor.redact(text);
  const revision = work && answered.length > 0 && (await revisionOf(started, work.base, work.head));

  const rows = answered.map(({ item, answer, commit }): NewFeedback => {
    const revised = revision && answer.outcome === "addressed" ? revisedCode(item, revision) : [];

    return {
      ...unansweredRow(started, run, item),
      outcome: answer.outcome,
      reply: redact(answer.reply),
      commitSha: commit,
      code: JSON.stringify(revised).length > MOST_CODE ? [] : redactCode(revised, redact),
    };
  });
  await recordFeedback(store.db, rows);
}

/** Stores the items that a finished run gave no reviewer an answer to. Answered ones stay as they are. */
export function recordUnanswered(
  services: Services,
  run: Run,
  state: RunState | undefined,
): Promise<void> {
  const { feedback } = state?.task ?? requestOf(run).task;
  const rows = feedback.map((item) => unansweredRow(services, run, item));

  return recordFeedback(services.store.db, rows);
}

function unansweredRow({ redactor }: Services, run: Run, item: FeedbackItem): NewFeedback {
  return {
    runId: run.id,
    itemId: item.id,
    repositoryId: run.repositoryId,
    pullNumber: run.subject,
    source: item.source,
    ref: item.ref,
    author: item.author,
    text: redactor.redact(item.text),
    url: item.url,
    path: item.path,
    outcome: "unanswered",
    reply: "",
    words: redactor.redact(item.words ?? ""),
  };
}

/** Reviewers get their replies even if this fails. */
async function revisionOf(
  { workspace: { history }, log }: Started,
  from: string,
  to: string,
): Promise<Revision | undefined> {
  try {
    return { forward: await history.inspect(from, to), backward: await history.inspect(to, from) };
  } catch (error) {
    log.warn(`The revised code could not be read for learning. ${messageOf(error)}`);
    return undefined;
  }
}

/** The lessons that bore on these rounds of a pull request, as Markdown. Empty if none did. */
export function lessonsApplied(rounds: readonly Outcome[]): string {
  const applied = rounds.flatMap(({ lessons, work }) =>
    lessons ? appliedLessons(lessons, work?.changes.map(({ path }) => path) ?? []) : [],
  );

  return appliedList(distinctLessons(applied), {
    caught: rounds.flatMap(({ lessons }) => lessons?.caught ?? []),
    waived: rounds.flatMap(({ lessons }) => lessons?.waived ?? []),
  });
}
