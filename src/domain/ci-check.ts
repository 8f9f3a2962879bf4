import { z } from "zod";

/** Why a check needs a person, and not a change to the code. */
export type Hold = "billing" | "permission" | "not_started" | "bad_workflow" | "summary";

/** One result on a commit: an Actions job, another App's check run, or a commit status. */
export interface Check {
  /** New with each re-run. */
  id: string;
  /** The workflow's name, the App's slug, or "status". */
  source: string;
  name: string;
  /** `held`: it gives no result until a person acts. `ignored`: cancelled, skipped or neutral. */
  state: "pending" | "passed" | "failed" | "held" | "ignored";
  /** Why it is held. */
  hold?: Hold;
  /** It failed by reaching its time limit. */
  timedOut?: boolean;
  url: string | undefined;
  /** What the check says of itself: its output, or a status's description. */
  output: string;
  hasAnnotations: boolean;
  /** For an Actions job. */
  workflowRun?: { id: string; attempt: number };
}

export interface Annotation {
  path: string;
  line: number;
  message: string;
}

/** What makes two failures the same one. Both lists are sorted. */
export const fingerprintSchema = z.object({
  tests: z.array(z.string()),
  errors: z.array(z.string()),
});
export type Fingerprint = z.infer<typeof fingerprintSchema>;

/** A failed check, as it is remembered. */
export const failureSchema = z.object({
  key: z.string(),
  name: z.string(),
  url: z.string().optional(),
  fingerprint: fingerprintSchema,
});
export type Failure = z.infer<typeof failureSchema>;

/** The same for one check on every commit. */
export function keyOf({ source, name }: Check): string {
  return `${source} / ${name}`;
}

/** Actions names a matrix leg "job (values)". This is the name or key without the values. */
export function withoutLeg(name: string): string {
  const open = name.indexOf(" (");
  return open > 0 && name.endsWith(")") ? name.slice(0, open) : name;
}

/** A workflow can run twice on one commit, for the push and for the pull request. */
export function hasPassed(checks: readonly Check[], key: string): boolean {
  const same = checks.filter((check) => keyOf(check) === key && check.state !== "ignored");
  return same.length > 0 && same.every(({ state }) => state === "passed");
}
