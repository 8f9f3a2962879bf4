import { answerWait } from "./shared/answer-wait.js";
import type { SlashCommand } from "./shared/slash-command.js";

export const reject: SlashCommand = {
  name: "reject",
  usage: "[why]",
  help: "Refuse what a waiting run showed.",
  where: "anywhere",
  act: (dispatch, text) => answerWait(dispatch, "reject", text),
};
