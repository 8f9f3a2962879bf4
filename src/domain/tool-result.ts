import { z } from "zod";

/** What a tool call comes to. Its status is never read from its text. */
export const toolResultSchema = z.object({
  /** A denial is an `error`. `blocked` only ever suspends the run for a person. */
  status: z.enum(["success", "error", "blocked"]),
  /** For the model. */
  text: z.string(),
  errorType: z.string().optional(),
  /** The attachment with the whole text, if `text` is a part of it. */
  output: z.string().optional(),
  /** Set when the call also asks to finish: the model's account of its work. */
  account: z.string().optional(),
  /** For the trace. The model never sees it. */
  metadata: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
});
export type ToolResult = z.infer<typeof toolResultSchema>;

export function success(text: string, metadata?: ToolResult["metadata"]): ToolResult {
  return { status: "success", text, metadata };
}

export function failure(
  errorType: string,
  text: string,
  metadata?: ToolResult["metadata"],
): ToolResult {
  return { status: "error", errorType, text, metadata };
}

export function blocked(text: string): ToolResult {
  return { status: "blocked", text };
}
