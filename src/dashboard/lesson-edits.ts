// The operator's changes to a lesson. As everywhere, a new wording is a new lesson.
import type { LessonDraft } from "../core/lesson.js";
import { draftLesson } from "../memory/draft.js";
import type { Db } from "../store/db.js";
import {
  addLesson,
  endLessons,
  listLessons,
  type StoredLesson,
  updateLessons,
} from "../store/lessons.js";
import type { Parts } from "./parts.js";

export interface Edit {
  text: string;
  kind: string;
  paths: string[];
  keepPattern: boolean;
}

/** `id` is the lesson that stands afterwards. */
export type Edited = { ok: true; id: string } | { ok: false; message: string };

export async function editLesson(
  { store, redactor }: Parts,
  repositoryId: string,
  old: StoredLesson,
  { keepPattern, ...wording }: Edit,
): Promise<Edited> {
  if (old.state !== "active") return { ok: false, message: "Only an active lesson can be edited." };

  const drafted = draftLesson({ ...draftOf(old), ...wording }, (text) => redactor.redact(text));
  if (!drafted.ok) return drafted;

  const draft = { ...drafted.draft, forbid: keepPattern ? old.forbid : undefined };
  if (saysTheSame(old, draft)) return { ok: true, id: old.id };

  return store.transaction(async (tx) => {
    const id = await addOnce(tx, repositoryId, draft);
    await endLessons(tx, repositoryId, [old.id], `replaced by ${id}`);
    return { ok: true, id };
  });
}

/** An ended lesson stays in the history, and comes back as a new one. Returns the active id. */
export async function activateLesson(
  db: Db,
  repositoryId: string,
  lesson: StoredLesson,
): Promise<string> {
  if (lesson.state === "ended") return addOnce(db, repositoryId, draftOf(lesson));

  await updateLessons(db, repositoryId, [lesson.id], { state: "active" });
  return lesson.id;
}

export function retireLesson(db: Db, repositoryId: string, { id }: StoredLesson): Promise<void> {
  return endLessons(db, repositoryId, [id], "retired by the operator");
}

async function addOnce(db: Db, repositoryId: string, draft: LessonDraft): Promise<string> {
  const known = (await listLessons(db, repositoryId)).find(
    (it) => it.state === "active" && saysTheSame(it, draft),
  );
  return (known ?? (await addLesson(db, repositoryId, draft))).id;
}

function draftOf({ kind, text, paths, forbid, author, url, date }: StoredLesson): LessonDraft {
  return { kind, text, paths, forbid, author, url, date };
}

function saysTheSame(a: LessonDraft, b: LessonDraft): boolean {
  const substance = ({ text, kind, paths, forbid }: LessonDraft): string =>
    JSON.stringify([text, kind, paths, forbid?.pattern]);

  return substance(a) === substance(b);
}
