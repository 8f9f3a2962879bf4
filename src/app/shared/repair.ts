import { z } from "zod";
import { failureSchema, fingerprintSchema } from "../../domain/ci-check.js";

/** A criterion that stands for a failing check, with all of its matrix legs. */
const targetSchema = z.object({
  criterion: z.string(),
  name: z.string(),
  keys: z.array(z.string()),
  url: z.string().optional(),
  fingerprint: fingerprintSchema,
  exitCode: z.number().optional(),
  command: z.string().optional(),
  /** Why there is no command. */
  obstacle: z.string().optional(),
});
export type Target = z.infer<typeof targetSchema>;

/** What a repair run knows beyond its task. */
export const repairSchema = z.object({
  /** The commit that failed. */
  sha: z.string(),
  /** Which of the repairs in a row this is, from 1. */
  attempt: z.number(),
  /** A person has pushed since, so it no longer counts towards `ci.max_attempts`. */
  superseded: z.boolean().optional(),
  failures: z.array(failureSchema),
  targets: z.array(targetSchema),
});
export type Repair = z.infer<typeof repairSchema>;
