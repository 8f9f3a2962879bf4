import { z } from "zod";
import { success } from "../../domain/tool-result.js";
import { bullets } from "../../text/words.js";
import { defineTool, MINUTE, type Tool } from "./runtime/tool.js";

export const readCodebaseMemory: Tool = defineTool({
  name: "read_codebase_memory",
  description: "Search lessons.",
  input: z.object({ query: z.string().optional() }),
  needs: ["memory"],
  effect: "read",
  timeoutMs: MINUTE,

  async run({ query }, { memory }) {
    const lessons = await memory.read(query?.trim().slice(0, 2000) || undefined);
    return success(bullets(lessons) || "No lesson matches.", { lessons: lessons.length });
  },
});
