import { draftLesson, parseRemember } from "../../memory/draft.js";
import { addLesson, listLessons } from "../../store/queries/lessons.js";
import { touchMemory } from "../../store/queries/lessons-repositories.js";
import { paragraphs } from "../../text/words.js";
import { reply } from "../dispatch/context.js";
import { firstStatement } from "../intake/mail.js";
import { lessonLine } from "../report/lessons.js";
import type { Commanded, SlashCommand } from "./shared/slash-command.js";

export const remember: SlashCommand = {
  name: "remember",
  usage: "text",
  help: "Keep a lesson for this repository.",
  where: "anywhere",

  async act(dispatch, text) {
    await touchMemory(dispatch.store.db, dispatch.trigger.repository);
    await reply(dispatch, await keepLesson(dispatch, firstStatement(text)));
  },
};

/** Returns the reply. */
async function keepLesson(dispatch: Commanded, typed: string): Promise<string> {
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
