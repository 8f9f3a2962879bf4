import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { defineTool, SECOND, type Tool } from "./runtime/tool.js";

export const testSubmissionSchema = z.object({
  check: z.string().trim().min(1).describe("The command that runs your tests, and only them."),
  summary: z
    .string()
    .optional()
    .describe(
      "For a maintainer, in a few sentences: what they expect, and what in the task says so.",
    ),
});

/** Only the independent tester has it. The engine reads the call from the log. */
export const submitTests: Tool = defineTool({
  name: "submit_tests",
  description: "Hand in the test files that you wrote. This ends your work.",
  input: testSubmissionSchema,
  needs: [],
  effect: "write",
  timeoutMs: 10 * SECOND,

  run: async () => success("Received."),
});
