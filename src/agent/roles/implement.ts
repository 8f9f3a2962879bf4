import type { Role } from "./role.js";
import { subagentBriefing, subagentPrompt, toolsWithin } from "./subagent.js";

const JOB =
  "Make the change that it asks for, in the style of the code around it, and run the tests that " +
  "cover it. Never weaken a test. You have your own copy of the files, and cannot commit: your " +
  "edits are merged into the other agent's when you finish.";

export const implement: Role = {
  name: "implement",
  prompt: (rules) => subagentPrompt(JOB, rules),
  briefing: subagentBriefing,
  tools: (available) => toolsWithin(["journal", "files", "editor", "shell", "changes"], available),
  startsFrom: "copy",
  sees: ["checks", "diff", "plan"],
  needsPlan: true,
  gate: { kind: "reply" },
};
