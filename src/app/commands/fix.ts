import { askForFix } from "../flows/ci/trigger.js";
import type { SlashCommand } from "./shared/slash-command.js";

export const fix: SlashCommand = {
  name: "fix",
  usage: "[text]",
  help: "On a pull request: repair failing CI now.",
  where: "pull",
  instead: "run",
  beginsSentence: (text, where) => where === "issue" && text !== "",
  act: askForFix,
};
