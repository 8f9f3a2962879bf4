import { z } from "zod";
import { describeCriterion } from "../core/task.js";
import { blocked, success } from "../core/tool-result.js";
import { lines, titledList } from "../core/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const planEdits: Tool = defineTool({
  name: "plan_edits",
  description:
    "Record your plan, which people will see. Required before any edit; call it again to revise. " +
    "In criteria, {id, check} gives one of the task's criteria a check, and {text, check} adds " +
    "one. A check is a shell command that exits 0 when the criterion holds, ideally just a test runner's.",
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
