// The operator's changes to a lesson. As everywhere, a new wording is a new lesson.
import { type LessonDraft, substanceOf } from "../../../domain/lesson.js";
import { draftLesson } from "../../../memory/draft.js";
import type { Db } from "../../../store/database/db.js";
import {
  addLesson,
  endLessons,
  lockLessons,
  replaceLesson,
  restoreLesson,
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

    if (twin && [now.id, now.replacedBy].includes(twin.id)) return { ok: true, id: twin.id };
    if (now.state !== "active") {
      const why = now.ending ? ` ${now.id} has ended: ${now.ending}.` : "";
      return { ok: false, message: `Only an active lesson can be edited.${why}` };
    }

    const { id } = twin ?? (await addLesson(tx, repositoryId, draft));
    await replaceLesson(tx, repositoryId, now.id, id);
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
      if (rival !== lesson) await replaceLesson(tx, repositoryId, rival.id, id);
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
    const { replacedBy } = lesson;
    const next = all.find(({ id }) => id === replacedBy);
    if (!next || seen.has(next)) return lesson;

    seen.add(next);
    lesson = next;
  }
}

function draftOf({ kind, text, paths, forbid, author, url, date }: StoredLesson): LessonDraft {
  return { kind, text, paths, forbid, author, url, date };
}

function saysTheSame(a: LessonDraft, b: LessonDraft): boolean {
  return substanceOf(a) === substanceOf(b);
}
