import { z } from "zod";

const reasonSchema = z.enum([
  "publishes",
  "secret",
  "expression",
  "conditional",
  "network",
  "action",
  "hook",
  "program",
  "crashes",
  "platform",
  "elsewhere",
  "rewrites",
  "no_check",
  "overlaps",
  "options",
  "follows",
  "generator",
  "unknown",
  "not_configured",
  "too_many",
]);
export type Reason = z.infer<typeof reasonSchema>;

/** Something that the project's CI does, and Forge does not. */
export const stepNotRunSchema = z.object({
  /** The file that names it. */
  source: z.string(),
  /** Its command, action, hook or job. */
  step: z.string(),
  reason: reasonSchema,
});
export type StepNotRun = z.infer<typeof stepNotRunSchema>;

const REASONS: Record<Reason, string> = {
  publishes: "it publishes or deploys",
  secret: "it needs a secret",
  expression: "it needs a value that only CI has",
  conditional: "CI does not always require it",
  network: "it seems to need network, a service or a browser",
  action: "it is an action",
  hook: "the hook cannot be run offline",
  program: "set-up does not install its program",
  crashes: "its program crashes on Forge's machine, even on empty files",
  platform: "it is for another system or toolchain",
  elsewhere: "it runs outside the repository's files",
  rewrites: "it changes files, or never ends",
  no_check: "it does not look like a check",
  overlaps: "a part of it would run twice",
  options: "Forge runs the tests, but without these options or variables",
  generator: "it makes files for the checks, and may need more than set-up provides",
  follows: "it looks at the result of a step that Forge does not run",
  unknown: "Forge cannot tell whether it is a check",
  too_many: "there are too many checks already",
  not_configured: "forge.yml's commands leave it out",
};

/** Holds the repository's own text. */
export function describeStep({ source, step, reason }: StepNotRun): string {
  return `${step} (${source}): ${REASONS[reason]}`;
}
