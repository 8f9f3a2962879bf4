import { answerWait } from "./shared/answer-wait.js";
import type { SlashCommand } from "./shared/slash-command.js";

export const approve: SlashCommand = {
  name: "approve",
  usage: "",
  help: "Let a waiting run go on.",
  where: "anywhere",
  act: (dispatch, text) => answerWait(dispatch, "approve", text),
};
