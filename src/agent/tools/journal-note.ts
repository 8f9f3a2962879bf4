import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { defineTool, SECOND, type Tool } from "./runtime/tool.js";

export const journalNote: Tool = defineTool({
  name: "journal_note",
  description: "Keep a note.",
  input: z.object({ summary: z.string().trim().min(1).max(2000), kind: z.string().optional() }),
  needs: ["journal"],
  effect: "write",
  timeoutMs: 10 * SECOND,

  async run({ summary, kind }, { journal }) {
    journal.note(kind || "note", summary);
    return success("Noted.");
  },
});
