import { getPull } from "../../github/pulls.js";
import { askForRevision } from "../flows/revise/trigger.js";
import type { SlashCommand } from "./shared/slash-command.js";
import { workOnIssue } from "./shared/work-on-issue.js";

export const revise: SlashCommand = {
  name: "revise",
  usage: "[text]",
  help: "On a pull request: address the text, and what maintainers have asked. During a run: steer it.",
  where: "anywhere",

  async act(dispatch, text) {
    const { issue, number } = dispatch.trigger;
    if (issue) return workOnIssue(dispatch, issue, text);

    await askForRevision(dispatch, await getPull(dispatch.client, number), text);
  },
};
