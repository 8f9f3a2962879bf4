import { touchMemory } from "../../store/queries/lessons-repositories.js";
import { clip } from "../../text/truncate.js";
import { paragraphs } from "../../text/words.js";
import { reply } from "../dispatch/context.js";
import { forgetLesson } from "../memory/forget.js";
import { code } from "../report/inert.js";
import { lessonLine } from "../report/lessons.js";
import type { Commanded, SlashCommand } from "./shared/slash-command.js";

export const forget: SlashCommand = {
  name: "forget",
  usage: "id",
  help: "End a lesson.",
  where: "anywhere",

  async act(dispatch, text) {
    await touchMemory(dispatch.store.db, dispatch.trigger.repository);
    await reply(dispatch, await endLesson(dispatch, text));
  },
};

/** Returns the reply. */
async function endLesson({ store, trigger }: Commanded, typed: string): Promise<string> {
  const [word = ""] = typed.split(/\s/, 1);
  const lesson = await forgetLesson(store.db, trigger.repository.id, word, trigger.sender);
  if (lesson) return paragraphs("Forge has forgotten this:", lessonLine(lesson));

  const fault = word ? `There is no lesson ${code(clip(word, 40))} here.` : "Name the lesson's id.";
  return `${fault} \`/forge memory\` lists them.`;
}
