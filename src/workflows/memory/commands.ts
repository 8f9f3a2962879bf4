// `/forge remember`, `/forge forget` and `/forge memory`. The sender's write access has been checked.
import type { Lesson } from "../../core/lesson.js";
import { clip } from "../../core/truncate.js";
import { paragraphs } from "../../core/words.js";
import type { CommandTrigger } from "../../intake/trigger.js";
import { draftLesson, parseRemember } from "../../memory/draft.js";
import { code } from "../../report/inert.js";
import { lessonLine, memoryReply } from "../../report/lessons.js";
import type { Db } from "../../store/db.js";
import { addLesson, endLessons, listLessons, listWithCounts } from "../../store/lessons.js";
import { touchMemory } from "../../store/lessons-repositories.js";
import { type Dispatch, reply } from "../dispatch/context.js";

type Commanded = Dispatch<CommandTrigger>;

export async function onMemoryCommand(
  dispatch: Commanded,
  name: "remember" | "forget" | "memory",
  text: string,
): Promise<void> {
  await touchMemory(dispatch.store.db, dispatch.trigger.repository);
  await reply(dispatch, await { remember, forget, memory }[name](dispatch, text));
}

async function remember(dispatch: Commanded, typed: string): Promise<string> {
  const { store, trigger, redactor, deliveryId: cause } = dispatch;
  const { repository, sender, comment } = trigger;
  if (!typed) return "Write the lesson after `/forge remember`, as one general sentence.";

  const wording = { ...parseRemember(typed), author: sender, url: comment.url };
  const drafted = draftLesson(wording, (text) => redactor.redact(text));
  if (!drafted.ok) return `Forge remembered nothing. ${drafted.message}`;

  const { draft } = drafted;
  const lesson = await store.transaction(async (tx) => {
    const known = (await listLessons(tx, repository.id)).find(
      (it) =>
        it.cause === cause ||
        (it.state === "active" && it.text === draft.text && `${it.paths}` === `${draft.paths}`),
    );
    return known ?? addLesson(tx, repository.id, draft, { cause });
  });

  return paragraphs(
    "Forge will remember this:",
    lessonLine(lesson),
    `To take it back, comment \`/forge forget ${lesson.id}\`.`,
  );
}

async function forget({ store, trigger }: Commanded, typed: string): Promise<string> {
  const [word = ""] = typed.split(/\s/, 1);
  const lesson = await forgetLesson(store.db, trigger.repository.id, word, trigger.sender);
  if (lesson) return paragraphs("Forge has forgotten this:", lessonLine(lesson));

  const fault = word ? `There is no lesson ${code(clip(word, 40))} here.` : "Name the lesson's id.";
  return `${fault} \`/forge memory\` lists them.`;
}

async function memory({ store, trigger }: Commanded): Promise<string> {
  const lessons = await listWithCounts(store.db, trigger.repository.id);

  return memoryReply(
    lessons
      .filter(({ state }) => state !== "ended")
      .map((it) => ({ ...it, waitsFor: (it.state === "candidate" && it.pullNumber) || undefined })),
  );
}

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
