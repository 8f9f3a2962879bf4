import { z } from "zod";
import { toolSpecSchema } from "./model.js";

/** A tool as its server lists it. */
export const mcpToolSchema = toolSpecSchema.extend({ readOnly: z.boolean() });
export type McpTool = z.infer<typeof mcpToolSchema>;

/** What a server offered when the run began. The run keeps to it, also after a resume. */
export const mcpListingSchema = z.object({
  server: z.string(),
  tools: z.array(mcpToolSchema),
  /** For the model and the report. */
  note: z.string().optional(),
  /** For the operator, in the trace: it may name hosts and paths. */
  cause: z.string().optional(),
});
export type McpListing = z.infer<typeof mcpListingSchema>;

export function mcpNotes(listings: readonly McpListing[] = []): string[] {
  return listings.flatMap(({ note }) => note ?? []);
}
