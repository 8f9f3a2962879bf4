import { z } from "zod";
import { success } from "../core/tool-result.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const invokeSubagent: Tool = defineTool({
  name: "invoke_subagent",
  description:
    "Give a self-contained task to an agent with a fresh context. explore and review only read; " +
    "implement's edits are merged into your files. Several in one reply run side by side.",
  input: z.object({
    role: z.enum(["explore", "review", "implement"]),
    task: z.string().trim().min(1),
  }),
  needs: ["subagents"],
  effect: "delegate",
  timeoutMs: 30 * MINUTE,

  async run({ role, task }, { subagents }, signal) {
    const result = await subagents.invoke(role, task, signal);
    return result.ok ? success(result.report, { agent: result.agent }) : refused(result);
  },
});
