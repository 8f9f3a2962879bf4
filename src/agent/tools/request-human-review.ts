import { z } from "zod";
import { reviewRequestSchema } from "../../domain/outcome.js";
import { blocked } from "../../domain/tool-result.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const requestHumanReview: Tool = defineTool({
  name: "request_human_review",
  description: "Ask a maintainer.",
  input: z.object({ stage: reviewRequestSchema.shape.stage, summary: z.string().trim().min(1) }),
  needs: ["people"],
  effect: "write",
  timeoutMs: 3 * MINUTE,

  async run({ stage, summary }, { people }) {
    const asked = await people.ask(stage, summary);
    return asked.ok ? blocked("Sent. The run waits for a maintainer's reply.") : refused(asked);
  },
});
