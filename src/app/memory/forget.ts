import type { Lesson } from "../../domain/lesson.js";
import type { Db } from "../../store/database/db.js";
import { endLessons, listLessons } from "../../store/queries/lessons.js";

/** `typed` is an id such as L3, or its number. Undefined if there is no such lesson. Safe to repeat. */
export async function forgetLesson(
  db: Db,
  repositoryId: string,
  typed: string,
  by: string,
): Promise<Lesson | undefined> {
  const id = `L${/^`?L?(\d{1,9})`?\.?$/i.exec(typed)?.[1]}`;
  const lesson = (await listLessons(db, repositoryId)).find((it) => it.id === id);

  if (lesson) await endLessons(db, repositoryId, [id], `forgotten by ${by}`);
  return lesson;
}
