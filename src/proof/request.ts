// What `verify` is asked.

/** Something that is said to hold at the head. */
export interface Claim {
  id: string;
  /** In words. They decide which claim a test goes to, and can never make one proven. */
  text?: string;
  /**
   * `docs`: no test could show it. `unchanged`: it says that something works as before.
   * `feedback`: it is no criterion, and so takes no test from one.
   */
  kind?: "docs" | "unchanged" | "feedback";
  /** A command that exits 0 when the claim holds. Without one, nothing can prove it. */
  check?: string;
  /** Making the check pass is the point of the change, so an old failure is no excuse. */
  pinned?: boolean;
  /** It is about all the work since `beforeEarlierRounds`, and already holds at the base. */
  inherited?: boolean;
}

export interface VerifyRequest {
  /** The commit that the change starts from. */
  base: string;
  head: string;
  claims: readonly Claim[];
  /** Where `base` already holds a part of the work: the last commit before any of it. */
  beforeEarlierRounds?: string;
  /** Where the change starts with a merge into `base`: its result, before any conflict is resolved. */
  merge?: { tree: string; conflicts: readonly string[] };
  /** What people with write access asked for. A weakening that it asks for is expected. */
  asked?: string;
  /** Also say, of each test that the change adds or alters, what it shows. */
  changedTests?: boolean;
  /** As from `Date.now()`. What is not done by then is not verified. */
  deadline?: number;
}

/** The newest commit with none of the work. Only what fails there is an old failure. */
export function originOf({ base, beforeEarlierRounds }: VerifyRequest): string {
  return beforeEarlierRounds ?? base;
}
