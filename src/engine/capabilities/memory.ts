import type { Capabilities, Refusal } from "../../agent/tools/runtime/capabilities.js";
import type { InspectedChange } from "../../domain/change.js";
import { type Lesson, NO_LESSONS, splitWords } from "../../domain/lesson.js";
import { normalisePath } from "../../domain/paths.js";
import type { Concern, Plan } from "../../domain/plan.js";
import { headOf } from "../../domain/run-state.js";
import type { FeedbackItem } from "../../domain/task.js";
import { draftLesson } from "../../memory/draft.js";
import { rankCovering, rankForTask, rankLessons } from "../../memory/rank.js";
import {
  describeLesson,
  READ_FOR_WORDS,
  type Topic,
  topicOf,
  withinBudget,
} from "../../memory/recall.js";
import { redactCode, revisedCode } from "../../memory/revised-code.js";
import {
  blockerOf,
  type CheckedPattern,
  checkPattern,
  findViolations,
} from "../../memory/rules.js";
import { lines, titledList } from "../../text/words.js";
import type { Session, WorkingSession } from "../session/session.js";
import { takeSnapshot, workTree } from "../session/snapshots.js";
import { likelyFiles } from "./repo-map.js";

const MOST_PROPOSALS = 5;

/** For the first message. A conversation that begins afresh gets what the last one had been told. */
export async function openingLessons(session: Session): Promise<string> {
  const { memory, recorder } = session;
  if (!memory) return "";

  const ranked =
    recorder.state.lessons?.recalled.toReversed() ??
    (await rankForTask(memory, await openingTopic(session)));

  return titledList(
    "Lessons from this repository's maintainers. Follow those that apply:",
    show(session, ranked),
  );
}

async function openingTopic(session: Session): Promise<Topic> {
  const files = session.startFiles.map(({ path }) => path);
  return topicOf(session.recorder.state.task, files, await likelyFiles(session));
}

/** What a plan's files add to the lessons that the model already has. */
export async function lessonsForPlan(session: Session, plan: Plan): Promise<string[]> {
  const paths = plan.edits.map(({ path }) => path);
  const text = lines(plan.summary, ...plan.edits.map(({ reason }) => reason));
  const ranked = await covering(session, paths, text);
  const fresh = ranked.filter((lesson) => !wasRecalled(session, lesson));

  return fresh.length > 0 ? [titledList("Lessons for these files:", show(session, fresh))] : [];
}

/** Where more apply than fit, those that the model has not yet seen come first. */
export async function lessonsForReview(
  session: Session,
  paths: readonly string[],
): Promise<string[]> {
  const ranked = await covering(session, paths, "");
  const seen = (lesson: Lesson): number => Number(wasRecalled(session, lesson));

  return show(
    session,
    ranked.sort((a, b) => seen(a) - seen(b)),
  );
}

/** Those that no pattern enforces, the closest to the added lines first. */
export async function lessonsForCommit(
  session: Session,
  changes: readonly InspectedChange[],
): Promise<string[]> {
  const paths = changes.map(({ path }) => path);
  const added = changes.flatMap((change) => (change.binary ? [] : change.added.slice(0, 200)));
  const ranked = await covering(session, paths, added.map(({ text }) => text.trim()).join("\n"));

  return show(
    session,
    ranked.filter(({ forbid }) => !forbid),
  );
}

/** The lessons that cover these files, by the words of the task and of `text`. */
async function covering(
  { memory, recorder }: Session,
  paths: readonly string[],
  text: string,
): Promise<Lesson[]> {
  if (!memory || paths.length === 0) return [];

  return rankCovering(memory, {
    words: [...topicOf(recorder.state.task).words, ...splitWords(text.slice(0, READ_FOR_WORDS))],
    paths: paths.flatMap((path) => normalisePath(path) ?? []),
  });
}

/** Judges what the snapshot `tree` would commit. A person's approval of that very diff waives it. */
export async function lessonBlockers(
  session: Session,
  tree: string,
  changes: readonly InspectedChange[],
): Promise<Concern[]> {
  const { memory, recorder } = session;
  const violations = findViolations(changes, (await memory?.enforced()) ?? []);
  if (violations.length === 0) return [];

  const waived = recorder.state.approved.has(await workTree(session, tree));
  const lessons = violations.map(({ lesson }) => lesson);
  recorder.stage({ type: "memory_used", what: { use: waived ? "waived" : "caught", lessons } });

  return waived ? [] : violations.map(blockerOf);
}

/** Tells the person who is asked to approve `tree` what that would waive, whatever the model says. */
export async function waiverWarning(session: Session, tree: string): Promise<string> {
  const { memory, workspace, recorder } = session;
  const lessons = (await memory?.enforced()) ?? [];
  if (lessons.length === 0) return "";

  const changes = await workspace.history.inspect(headOf(recorder.state).tree, tree);
  return titledList(
    "Approving this diff waives these lessons for it:",
    findViolations(changes, lessons).map(
      ({ lesson, path }) => `${lesson.id}, in ${path}: ${lesson.text}`,
    ),
  );
}

export function memoryDesk(session: WorkingSession): Capabilities["memory"] | undefined {
  const { memory, recorder, redact } = session;
  if (!memory) return undefined;

  return {
    async read(query) {
      const paths = query
        ? query.split(/\s+/).filter((word) => /[/.]/.test(word))
        : (recorder.state.plan?.edits.map(({ path }) => path) ?? []);
      const words = query ? splitWords(query) : topicOf(recorder.state.task).words;

      return show(session, await rankLessons(memory, { words, paths }));
    },

    async propose({ summary, kind, paths, source, forbid }) {
      const { task, lessons = NO_LESSONS } = recorder.state;
      const item = task.feedback.find(({ id }) => id === source?.trim().toUpperCase());
      if (source && !item) return refusal(`There is no feedback item ${source}.`);

      const wording = { text: summary, kind, paths, author: "Forge", url: item?.url };
      const drafted = draftLesson(wording, redact);
      if (!drafted.ok) return refusal(drafted.message);

      const { draft } = drafted;
      if (lessons.proposed.filter(({ text }) => text !== draft.text).length >= MOST_PROPOSALS) {
        return refusal(`A run can propose at most ${MOST_PROPOSALS} lessons.`);
      }

      const checked = forbid ? await provePattern(session, forbid, draft.paths, item) : undefined;
      if (checked && !checked.ok) return refusal(`${checked.message} Nothing was recorded.`);

      const what = { use: "proposed", draft: { ...draft, forbid: checked?.forbid } } as const;
      recorder.stage({ type: "memory_used", what });
      return { ok: true };
    },
  };
}

async function provePattern(
  session: WorkingSession,
  pattern: string,
  paths: string[],
  item: FeedbackItem | undefined,
): Promise<CheckedPattern> {
  if (!item) return { ok: false, message: "forbid needs a source: feedback that you addressed." };

  const snapshot = await takeSnapshot(session);
  if (!snapshot.ok) return snapshot;

  const { history } = session.workspace;
  const { start } = session.recorder.state;
  const revised = revisedCode(item, {
    forward: await history.inspect(start.tree, snapshot.tree),
    backward: await history.inspect(snapshot.tree, start.tree),
  });

  return checkPattern(session.redact(pattern), paths, redactCode(revised, session.redact));
}

/** The event is staged, so that it is stored with the text that holds these lines. */
function show(session: Session, ranked: readonly Lesson[]): string[] {
  const shown = withinBudget(ranked);
  const lessons = shown.filter((lesson) => !wasRecalled(session, lesson));

  if (lessons.length > 0) {
    session.recorder.stage({ type: "memory_used", what: { use: "recalled", lessons } });
  }
  return shown.map(describeLesson);
}

function wasRecalled({ recorder }: Session, { id }: Lesson): boolean {
  return recorder.state.lessons?.recalled.some((lesson) => lesson.id === id) ?? false;
}

function refusal(message: string): Refusal {
  return { ok: false, kind: "invalid_lesson", message };
}
