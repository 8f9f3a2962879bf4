import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { lines, listSome, titledList } from "../../text/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const reviewChanges: Tool = defineTool({
  name: "review_changes",
  description: "List risks.",
  input: z.object({}),
  needs: ["reviewer"],
  effect: "read",
  timeoutMs: 3 * MINUTE,

  async run(_input, { reviewer }) {
    const review = await reviewer.review();
    if (!review.ok) return refused(review);

    const { paths, blockers, weakenings, expected, risks, lessons, commands } = review;
    if (paths.length === 0) return success("No changes.");

    const findings = blockers.length + weakenings.length + risks.length;
    const text = lines(
      `Changed: ${listSome(paths, 100)}`,
      titledList("These block a commit:", blockers),
      titledList("These weaken the checks. Undo each, or give a reason as you commit:", weakenings),
      titledList("Changes to tests that the task asks for:", expected),
      titledList("Risks:", risks),
      findings === 0 && "No findings.",
      titledList("Lessons that apply to these files:", lessons),
      titledList("Related tests, if you have not run them:", commands),
    );
    return success(text, { findings });
  },
});
