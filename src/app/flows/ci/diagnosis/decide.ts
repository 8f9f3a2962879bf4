// Whose fault a red commit is, and what to do about it. No model has a say in this.
import { type Failure, withoutLeg } from "../../../../domain/ci-check.js";
import type { CheckEvidence } from "./evidence.js";
import { isSameFailure, marksOf } from "./fingerprint.js";

/**
 * A push renews `ci.max_attempts`, and a formatter can push from a person's account. So this many
 * times that limit is all that pushes can earn. Only asking renews it.
 */
export const MOST_ALLOWANCES = 3;

export interface Situation {
  /** At least one. */
  failures: readonly CheckEvidence[];
  onBase: readonly Failure[];
  flakes: readonly Pick<Failure, "key" | "fingerprint">[];
  /** What the repair that made this commit set out to mend. */
  repaired: readonly Failure[];
  /** Repairs since a person last pushed. */
  repairs: number;
  /** Repairs since a person last asked for one. */
  unasked: number;
  maxRepairs: number;
  /** `again`: with `/forge fix`, after Forge had said why it would not repair this commit. */
  asked: "no" | "once" | "again";
}

export type StopReason = "same_failure" | "attempts" | "unasked" | "infrastructure" | "no_rerun";

/** Checks that fail on the base too, each with its twin there. */
export type Inherited = { failure: CheckEvidence; base: Failure }[];

export type Decision = { inherited: Inherited } & (
  | { action: "blame_base" | "leave_to_person" }
  | { action: "rerun" | "repair"; failures: CheckEvidence[] }
  | { action: "stop"; reason: StopReason; failures: CheckEvidence[] }
);

export function decide(situation: Situation): Decision {
  const { onBase, asked } = situation;
  const failures = mendable(situation);
  if (failures.length === 0) return { action: "leave_to_person", inherited: [] };
  if (asked === "again") return { action: "repair", failures, inherited: [] };

  const inherited = failures.flatMap((failure) => {
    const base = twinOf(failure, onBase);
    return base ? { failure, base } : [];
  });
  const own = failures.filter((failure) => !inherited.some((it) => it.failure === failure));
  if (own.length === 0) return { action: "blame_base", inherited };

  // A repair's push runs every check again, so beside a real failure the others need no re-run.
  const real = own.filter((failure) => !isTransient(failure, situation));
  if (real.length === 0) return { ...handleTransient(own), inherited };

  const reason = asked === "no" && reasonToStop(real, situation);
  return reason
    ? { action: "stop", reason, failures: real, inherited }
    : { action: "repair", failures: real, inherited };
}

/** A summary job is told by its script, which can mislead, so a person may overrule that. */
function mendable({ failures, asked }: Situation): CheckEvidence[] {
  const free = failures.filter(({ hold }) => !hold);
  const overruled = asked === "again" && failures.every(({ hold }) => hold === "summary");
  return overruled ? [...failures] : free;
}

function twinOf(failure: Failure, others: readonly Failure[]): Failure | undefined {
  return others.find(
    ({ key, fingerprint }) =>
      key === failure.key && isSameFailure(fingerprint, failure.fingerprint),
  );
}

function wasRerun({ check }: CheckEvidence): boolean {
  return (check.workflowRun?.attempt ?? 1) > 1;
}

/** A flake that fails twice in a row is taken for a real failure. An outage never is. */
function isTransient(failure: CheckEvidence, { flakes }: Situation): boolean {
  if (failure.infrastructure) return true;

  const flaky = new Set(
    flakes
      .filter(({ key }) => withoutLeg(key) === withoutLeg(failure.key))
      .flatMap(({ fingerprint }) => marksOf(fingerprint)),
  );
  const marks = marksOf(failure.fingerprint);
  return !wasRerun(failure) && marks.length > 0 && marks.every((mark) => flaky.has(mark));
}

function handleTransient(
  failures: CheckEvidence[],
):
  | { action: "rerun"; failures: CheckEvidence[] }
  | { action: "stop"; reason: StopReason; failures: CheckEvidence[] } {
  const fresh = failures.filter((failure) => failure.check.workflowRun && !wasRerun(failure));
  if (fresh.length > 0) return { action: "rerun", failures: fresh };

  const reason = failures.some(wasRerun) ? "infrastructure" : "no_rerun";
  return { action: "stop", reason, failures };
}

function reasonToStop(real: CheckEvidence[], situation: Situation): StopReason | undefined {
  const { repaired, repairs, unasked, maxRepairs } = situation;

  if (real.every((failure) => twinOf(failure, repaired))) return "same_failure";
  if (repairs >= maxRepairs) return "attempts";
  return unasked >= MOST_ALLOWANCES * maxRepairs ? "unasked" : undefined;
}
