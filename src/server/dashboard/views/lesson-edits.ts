// The operator's changes to a lesson. As everywhere, a new wording is a new lesson.
import type { LessonDraft } from "../../../domain/lesson.js";
import { draftLesson } from "../../../memory/draft.js";
import type { Db } from "../../../store/database/db.js";
import { lockLessons, restoreLesson, setEnding } from "../../../store/queries/lesson-revival.js";
import {
  addLesson,
  endLessons,
  type StoredLesson,
  updateLessons,
} from "../../../store/queries/lessons.js";
import type { Parts } from "./parts.js";

export interface Edit {
  text: string;
  kind: string;
  paths: string[];
  keepPattern: boolean;
}

/** `id` is the lesson that stands afterwards. */
export type Edited = { ok: true; id: string } | { ok: false; message: string };

/** The stored ending is the only record of which lesson took another's place. */
const REPLACED = /replaced by (L\d+)$/;

export function replacementOf({ ending }: StoredLesson): string | undefined {
  return REPLACED.exec(ending ?? "")?.[1];
}

/** Safe to repeat, as by a double click. */
export async function editLesson(
  { store, redactor }: Parts,
  repositoryId: string,
  old: StoredLesson,
  { keepPattern, ...wording }: Edit,
): Promise<Edited> {
  const drafted = draftLesson({ ...draftOf(old), ...wording }, (text) => redactor.redact(text));
  if (!drafted.ok) return drafted;
  const draft = { ...drafted.draft, forbid: keepPattern ? old.forbid : undefined };

  return store.transaction(async (tx) => {
    const all = await lockLessons(tx, repositoryId);
    const now = all.find(({ id }) => id === old.id) ?? old;
    const twin = all.find((it) => it.state === "active" && saysTheSame(it, draft));

    if (twin && [now.id, replacementOf(now)].includes(twin.id)) return { ok: true, id: twin.id };
    if (now.state !== "active") {
      const why = now.ending ? ` ${now.id} has ended: ${now.ending}.` : "";
      return { ok: false, message: `Only an active lesson can be edited.${why}` };
    }

    const { id } = twin ?? (await addLesson(tx, repositoryId, draft));
    await endLessons(tx, repositoryId, [now.id], `replaced by ${id}`);
    return { ok: true, id };
  });
}

/** An ended lesson comes back as itself, in place of whatever has taken its place. */
export function activateLesson({ store }: Parts, repositoryId: string, id: string): Promise<void> {
  return store.transaction(async (tx) => {
    const all = await lockLessons(tx, repositoryId);
    const lesson = all.find((it) => it.id === id);
    if (lesson?.state !== "ended")
      return updateLessons(tx, repositoryId, [id], { state: "active" });

    const twins = all.filter((it) => it.state === "active" && saysTheSame(it, lesson));
    for (const rival of new Set([latestWording(all, lesson), ...twins])) {
      if (rival === lesson) continue;

      // One that has ended is tied to it too, or bringing that back would make both active.
      const before = rival.ending ? `${rival.ending}; ` : "";
      await setEnding(tx, repositoryId, rival.id, `${before}replaced by ${id}`);
    }
    await restoreLesson(tx, repositoryId, id);
  });
}

export function retireLesson(db: Db, repositoryId: string, { id }: StoredLesson): Promise<void> {
  return endLessons(db, repositoryId, [id], "retired by the operator");
}

function latestWording(all: readonly StoredLesson[], first: StoredLesson): StoredLesson {
  const seen = new Set([first]);

  for (let lesson = first; ; ) {
    const nextId = replacementOf(lesson);
    const next = all.find(({ id }) => id === nextId);
    if (!next || seen.has(next)) return lesson;

    seen.add(next);
    lesson = next;
  }
}

function draftOf({ kind, text, paths, forbid, author, url, date }: StoredLesson): LessonDraft {
  return { kind, text, paths, forbid, author, url, date };
}

function saysTheSame(a: LessonDraft, b: LessonDraft): boolean {
  const substance = ({ text, kind, paths, forbid }: LessonDraft): string =>
    JSON.stringify([text, kind, paths, forbid?.pattern]);

  return substance(a) === substance(b);
}
