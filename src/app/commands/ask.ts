import { reply } from "../dispatch/context.js";
import { askQuestion } from "../flows/ask/trigger.js";
import type { SlashCommand } from "./shared/slash-command.js";

export const ask: SlashCommand = {
  name: "ask",
  usage: "text",
  help: "Answer a question about the code, and change nothing.",
  where: "anywhere",
  act: (dispatch, text) =>
    text ? askQuestion(dispatch, text) : reply(dispatch, "Write your question after `/forge ask`."),
};
