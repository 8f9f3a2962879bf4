import { z } from "zod";
import { quoteBlock } from "../../domain/task.js";
import { failure, success } from "../../domain/tool-result.js";
import { defineTool, SECOND, type Tool } from "./runtime/tool.js";

export const readIssue: Tool = defineTool({
  name: "read_issue",
  description: "Read an issue or PR of this repository.",
  input: z.object({ number: z.int().min(1) }),
  needs: ["issues"],
  effect: "read",
  timeoutMs: 60 * SECOND,

  async run({ number }, { issues }) {
    const blocks = await issues.read(number);
    if (!blocks) {
      return failure("not_found", `This repository has no issue or pull request #${number}.`);
    }

    const quoted = blocks.map(({ label, text }) =>
      quoteBlock("data", `about=${JSON.stringify(label)}`, text),
    );
    return success(quoted.join("\n\n"), { number });
  },
});
