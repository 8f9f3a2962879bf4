import { z } from "zod";
import { success } from "../core/tool-result.js";
import { defineTool, SECOND, type Tool } from "./runtime/tool.js";

export const journalNote: Tool = defineTool({
  name: "journal_note",
  description:
    "Note a finding or decision. Notes outlive this conversation, which restarts when it grows long.",
  input: z.object({ summary: z.string().trim().min(1).max(2000), kind: z.string().optional() }),
  needs: ["journal"],
  effect: "write",
  timeoutMs: 10 * SECOND,

  async run({ summary, kind }, { journal }) {
    journal.note(kind || "note", summary);
    return success("Noted.");
  },
});
