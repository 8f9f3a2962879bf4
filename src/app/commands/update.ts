import { askForUpdate } from "../flows/update/trigger.js";
import type { SlashCommand } from "./shared/slash-command.js";

/** Words that only spell the command out: "this branch from main, please". */
const SPELT_OUT =
  /^(?:(?:please|now|thanks|it|this|the|branch|pr|pull request|(?:from|with|to|against) (?:the )?(?:latest )?\S+)(?:[\s,.!]+|$))*$/i;

export const update: SlashCommand = {
  name: "update",
  usage: "",
  help: "On a pull request: merge its base in.",
  where: "pull",
  instead: "run",
  beginsSentence: (text) => !SPELT_OUT.test((text.split("\n", 1)[0] ?? "").slice(0, 200)),
  act: askForUpdate,
};
