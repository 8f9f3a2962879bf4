import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const rememberCodebase: Tool = defineTool({
  name: "remember_codebase",
  description: "Propose a lasting rule. source: feedback id; forbid: regex.",
  input: z.object({
    summary: z.string(),
    kind: z.string().optional(),
    paths: z.array(z.string()).optional(),
    source: z.string().optional(),
    forbid: z.string().optional(),
  }),
  needs: ["memory"],
  effect: "write",
  timeoutMs: 3 * MINUTE,

  async run(proposal, { memory }) {
    const result = await memory.propose(proposal);
    if (!result.ok) return refused(result);

    return success("Recorded as a candidate. It becomes a lesson once a person accepts this work.");
  },
});
