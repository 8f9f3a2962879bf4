import { askForVerification } from "../flows/verify/trigger.js";
import type { SlashCommand } from "./shared/slash-command.js";

export const verify: SlashCommand = {
  name: "verify",
  usage: "",
  help: "On any pull request: run the checks, and say what its tests prove. Changes nothing.",
  where: "pull",
  instead: "run",
  act: (dispatch) => askForVerification(dispatch),
};

export const review: SlashCommand = {
  ...verify,
  name: "review",
  help: "Another name for `verify`.",
};
