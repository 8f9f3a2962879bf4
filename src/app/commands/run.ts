import type { SlashCommand } from "./shared/slash-command.js";
import { workOnIssue } from "./shared/work-on-issue.js";

export const run: SlashCommand = {
  name: "run",
  usage: "[text]",
  help: "On an issue: start work. The label does the same.",
  where: "issue",
  instead: "revise",
  act: (dispatch, text, issue) => workOnIssue(dispatch, issue, text),
};
