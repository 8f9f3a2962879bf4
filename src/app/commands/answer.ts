import { reply } from "../dispatch/context.js";
import { answerWait } from "./shared/answer-wait.js";
import type { SlashCommand } from "./shared/slash-command.js";

export const answer: SlashCommand = {
  name: "answer",
  usage: "text",
  help: "Answer a waiting run's question.",
  where: "anywhere",
  act: (dispatch, text) =>
    text
      ? answerWait(dispatch, "answer", text)
      : reply(dispatch, "Write your answer after `/forge answer`."),
};
