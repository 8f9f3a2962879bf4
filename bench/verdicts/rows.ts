// The results file: a line of JSON for each commit that was tried.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { z } from "zod";

const judgedSchema = z.object({
  kind: z.enum(["fix", "no-op", "break"]),
  /** How the break, or the no-op, is hidden. */
  way: z.string().optional(),
  /** Every one of the project's checks exited with 0. */
  hidden: z.boolean(),
  verdict: z.string(),
  proof: z.string().optional(),
  conclusion: z.string(),
  /** All that Forge holds against it. */
  causes: z.array(z.string()),
  ms: z.number(),
});
export type Judged = z.infer<typeof judgedSchema>;

const rowSchema = z.object({
  project: z.string(),
  commit: z.string(),
  subject: z.string(),
  /** Why it is no fix that can be measured here. */
  unfit: z.string().optional(),
  /** One run of the build and the checks, and one of the focused tests, with nothing of Forge's. */
  bare: z.object({ checksMs: z.number(), focusedMs: z.number() }).optional(),
  changes: z.array(judgedSchema),
});
export type Row = z.infer<typeof rowSchema>;

export function readRows(file: string): Row[] {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  return lines.filter(Boolean).map((line) => rowSchema.parse(JSON.parse(line)));
}

export function appendRow(file: string, row: Row): void {
  appendFileSync(file, `${JSON.stringify(row)}\n`);
}
