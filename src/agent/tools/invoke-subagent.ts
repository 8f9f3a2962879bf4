import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { SUBAGENT_ROLES } from "./runtime/capabilities.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const invokeSubagent: Tool = defineTool({
  name: "invoke_subagent",
  description: "Delegate a task.",
  input: z.object({
    role: z.enum(SUBAGENT_ROLES),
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
