import { z } from "zod";
import { feedbackAnswerSchema } from "../../domain/outcome.js";
import { success } from "../../domain/tool-result.js";
import { defineTool, refused, SECOND, type Tool } from "./runtime/tool.js";

export const respondToFeedback: Tool = defineTool({
  name: "respond_to_feedback",
  description:
    "Answer one feedback item (F1…). addressed: you changed the code. declined: you say why not. " +
    "question: you answer or ask one, and change nothing. The reviewer reads your reply.",
  input: feedbackAnswerSchema.extend({ reply: z.string().trim().min(1) }),
  needs: ["feedback"],
  effect: "write",
  timeoutMs: 10 * SECOND,

  async run(answer, { feedback }) {
    const result = feedback.answer(answer);
    if (!result.ok) return refused(result);

    const rest = result.unanswered.join(", ");
    return success(
      `Recorded. ${rest ? `Still unanswered: ${rest}.` : "Every item has an answer."}`,
    );
  },
});
