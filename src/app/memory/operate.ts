// What `forge memory` does. Each function returns the text to print.
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../domain/errors.js";
import { dayOf, substanceOf } from "../../domain/lesson.js";
import { lessonsAsMarkdown, parseLessons, type WrittenLesson } from "../../memory/markdown.js";
import { describeLesson } from "../../memory/recall.js";
import type { Db } from "../../store/database/db.js";
import type { Store } from "../../store/open.js";
import {
  addLesson,
  type CountedLesson,
  listLessons,
  listWithCounts,
  replaceLesson,
  type StoredLesson,
} from "../../store/queries/lessons.js";
import {
  learningCost,
  listMemories,
  type MemoryOwner,
} from "../../store/queries/lessons-repositories.js";
import { count, lines, paragraphs } from "../../text/words.js";
import { countWords } from "../report/lessons.js";
import { forgetLesson } from "./forget.js";
import { GRACE_DAYS } from "./installations.js";

async function findMemory(db: Db, name: string): Promise<MemoryOwner> {
  const found = (await listMemories(db)).find((it) => it.name.toLowerCase() === name.toLowerCase());
  if (found) return found;

  throw new UserError(
    `Forge knows no repository ${name}. Check the name with "forge memory list", ` +
      "or comment /forge memory there once.",
  );
}

async function activeLessons(db: Db, { repositoryId }: MemoryOwner): Promise<StoredLesson[]> {
  return (await listLessons(db, repositoryId)).filter(({ state }) => state === "active");
}

export async function listRepositories(db: Db): Promise<string> {
  const rows: string[] = [];

  for (const owner of await listMemories(db)) {
    const { name, uninstalledAt: left } = owner;
    const fate = left ? ` (deleted ${GRACE_DAYS} days after the uninstall on ${dayOf(left)})` : "";
    rows.push(`${name}: ${count((await activeLessons(db, owner)).length, "lesson")}${fate}`);
  }
  return lines(...rows.sort()) || "Forge has not worked in any repository yet.";
}

export async function listMemory(db: Db, name: string, withEnded: boolean): Promise<string> {
  const { repositoryId } = await findMemory(db, name);
  const all = await listWithCounts(db, repositoryId);
  const shown = all.filter(({ state }) => withEnded || state !== "ended");
  const { calls, tokens, usd } = await learningCost(db, repositoryId);

  return paragraphs(
    paragraphs(...shown.map(describeStored)) || `${name} has no lessons.`,
    calls > 0 &&
      `Learning took ${count(calls, "model call")} and ${count(tokens, "token")}` +
        (usd > 0 ? `, and cost $${usd.toFixed(4)}.` : "."),
  );
}

function describeStored(lesson: CountedLesson): string {
  const { kind, author, date, url, state, ending, pullNumber, counts } = lesson;
  const standing = state === "candidate" ? `candidate until #${pullNumber} is merged` : ending;

  return lines(
    describeLesson(lesson),
    `  ${[kind, author, date, url].filter(Boolean).join(", ")}`,
    `  ${countWords(counts)}${standing ? ` (${standing})` : ""}`,
  );
}

export async function forgetInMemory(db: Db, name: string, id: string): Promise<string> {
  const { repositoryId } = await findMemory(db, name);
  const lesson = await forgetLesson(db, repositoryId, id, "the operator");
  if (!lesson) throw new UserError(`${name} has no lesson ${id}. "forge memory list" shows ids.`);

  return `Forgot ${describeLesson(lesson)}`;
}

export async function exportMemory(db: Db, name: string): Promise<string> {
  const owner = await findMemory(db, name);
  return lessonsAsMarkdown(`Lessons for ${owner.name}`, await activeLessons(db, owner)).trimEnd();
}

/** Adds what is new and replaces what was edited, all or nothing. Lessons not in the file stay. */
export function importMemory(
  store: Store,
  name: string,
  file: { name: string; text: string },
  redact: (text: string) => string,
): Promise<string> {
  const written = parseLessons(file, redact);

  return store.transaction(async (tx) => {
    const owner = await findMemory(tx, name);
    const active = await activeLessons(tx, owner);
    const known = new Set(active.map(substanceOf));
    const tally = { added: 0, replaced: 0, unchanged: 0 };

    for (const { id, ...draft } of written) {
      if (known.has(substanceOf(draft))) {
        tally.unchanged++;
        continue;
      }

      const lesson = await addLesson(tx, owner.repositoryId, draft);
      const edited = active.find((other) => isEditOf(other, { ...draft, id }));
      if (edited) await replaceLesson(tx, owner.repositoryId, edited.id, lesson.id);

      known.add(substanceOf(draft));
      tally[edited ? "replaced" : "added"]++;
    }
    return `${tally.added} added, ${tally.replaced} replaced, ${tally.unchanged} unchanged.`;
  });
}

/** An id alone could be from another repository's file. */
function isEditOf(stored: StoredLesson, { id, url, author, date }: WrittenLesson): boolean {
  return isDeepStrictEqual(
    [stored.id, stored.url, stored.author, stored.date],
    [id, url, author, date],
  );
}
