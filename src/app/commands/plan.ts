import type { SlashCommand } from "./shared/slash-command.js";
import { workOnIssue } from "./shared/work-on-issue.js";

export const plan: SlashCommand = {
  name: "plan",
  usage: "[text]",
  help: "On an issue: plan, and wait for approval.",
  where: "issue",
  instead: "revise",
  act: (dispatch, text, issue) => workOnIssue(dispatch, issue, text, { planFirst: true }),
};
