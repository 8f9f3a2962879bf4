import type { Role } from "./role.js";
import { subagentBriefing, subagentPrompt, toolsWithin } from "./subagent.js";

const JOB =
  "Review its changes for bugs, missed cases and missing tests. List the real problems, worst " +
  "first, with paths and line numbers, or say that you found none.";

export const review: Role = {
  name: "review",
  prompt: (rules) => subagentPrompt(JOB, rules),
  briefing: subagentBriefing,
  tools: (available) => toolsWithin(["journal"], available),
  startsFrom: "checkout",
  sees: ["diff", "plan"],
  needsPlan: true,
  gate: { kind: "reply" },
};
