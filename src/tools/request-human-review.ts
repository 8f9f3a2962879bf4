import { z } from "zod";
import { reviewRequestSchema } from "../core/outcome.js";
import { blocked } from "../core/tool-result.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const requestHumanReview: Tool = defineTool({
  name: "request_human_review",
  description:
    "Pause for a maintainer: ask a question (in summary), or show them your plan or diff. " +
    "Their reply comes as a message.",
  input: z.object({ stage: reviewRequestSchema.shape.stage, summary: z.string().trim().min(1) }),
  needs: ["people"],
  effect: "write",
  timeoutMs: 3 * MINUTE,

  async run({ stage, summary }, { people }) {
    const asked = await people.ask(stage, summary);
    return asked.ok ? blocked("Sent. The run waits for a maintainer's reply.") : refused(asked);
  },
});
