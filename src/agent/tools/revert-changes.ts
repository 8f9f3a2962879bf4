import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { listSome } from "../../text/words.js";
import { defineTool, MINUTE, refused, type Tool } from "./runtime/tool.js";

export const revertChanges: Tool = defineTool({
  name: "revert_changes",
  description: "Undo uncommitted edits.",
  // Strict, or a misspelt key or an empty path would undo everything.
  input: z.strictObject({ paths: z.array(z.string().min(1)).optional() }),
  needs: ["changes"],
  effect: "write",
  timeoutMs: 3 * MINUTE,

  async run({ paths }, { changes }) {
    const result = await changes.revert(paths?.length ? paths : undefined);
    if (!result.ok) return refused(result);

    const { reverted } = result;
    return success(
      reverted.length ? `Reverted ${listSome(reverted)}.` : "No recorded change needed reverting.",
    );
  },
});
