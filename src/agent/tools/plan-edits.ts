import { z } from "zod";
import { describeCriterion } from "../../domain/task.js";
import { blocked, success } from "../../domain/tool-result.js";
import { lines, titledList } from "../../text/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const planEdits: Tool = defineTool({
  name: "plan_edits",
  description:
    "Required before edits. criteria: {id, check}, or {text, check} to add one. A check is a plain test command.",
  input: z.object({
    summary: z.string().trim().min(1),
    edits: z.array(z.object({ path: z.string().min(1), reason: z.string() })),
    criteria: z
      .array(
        z.object({
          id: z.string().optional(),
          text: z.string().optional(),
          check: z.string().optional(),
        }),
      )
      .optional(),
    risks: z.array(z.string()).optional(),
  }),
  needs: ["planner"],
  effect: "write",
  timeoutMs: MINUTE,

  async run({ criteria = [], ...proposal }, { planner }) {
    const result = await planner.propose({ ...proposal, criteria });
    if (!result.ok) return refused(result);

    const details = lines(
      titledList("Criteria:", result.plan.criteria.map(describeCriterion)),
      ...result.notes,
    );

    return result.awaitsApproval
      ? blocked(lines("Plan recorded. It waits for a maintainer's approval.", details))
      : success(lines("Plan recorded. You can edit now.", details));
  },
});
