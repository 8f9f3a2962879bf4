import type { Role } from "./role.js";
import { subagentBriefing, subagentPrompt, toolsWithin } from "./subagent.js";

const JOB = "Answer its question by reading the code. Give paths and line numbers.";

export const explore: Role = {
  name: "explore",
  prompt: (rules) => subagentPrompt(JOB, rules),
  briefing: subagentBriefing,
  tools: (available) => toolsWithin(["journal"], available),
  startsFrom: "checkout",
  sees: ["plan"],
  needsPlan: true,
  gate: { kind: "reply" },
};
