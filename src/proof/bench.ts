// Where proof does its work: clean checkouts, under one time budget.
import type { FileChange } from "../domain/change.js";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import { freshCheckout } from "../project/checkouts.js";
import { type Observation, observe } from "../project/command.js";
import type { Checkout } from "../workspace/workspace.js";
import { createOnce, type Once } from "./once.js";
import type { Verifier } from "./parts.js";
import { findRoles, type Roles } from "./roles.js";

/** Makes runners name passing tests too, and trust no cache. */
export const NAME_EVERY_TEST = `export ${ECOSYSTEMS.flatMap(({ commandLines }) => commandLines.proofVariables).join(" ")}`;

export const OUT_OF_TIME = "the time for proof ran out";

/** The change under proof. */
export interface Subject {
  commit: string;
  /** The commit that the change starts from. */
  parent: string;
  /** The tree that `changes` lead from. */
  base: string;
  /** The tree from before any of the work, which the baseline measures. */
  origin: string;
  /** The files of `base` that hold merge conflicts. */
  conflicts: readonly string[];
  changes: readonly FileChange[];
  /** Of each changed path. */
  roles: Roles;
}

export interface Bench extends Subject {
  verifier: Verifier;
  hasTime(): boolean;
  /** Undefined when the budget has ended. `variables` are assignments for the shell. */
  run(checkout: Checkout, command: string, variables?: string[]): Promise<Observation | undefined>;
  once: Once;
}

export function openBench(verifier: Verifier, subject: Subject, once = createOnce()): Bench {
  const deadline = Date.now() + verifier.config.proof.minutes * 60_000;
  const left = (): number => Math.floor(deadline - Date.now());

  const run: Bench["run"] = async (checkout, command, variables = []) => {
    const timeoutMs = left();
    if (timeoutMs <= 0) return undefined;

    const preamble = [NAME_EVERY_TEST, ...variables].join(" ");
    return observe(verifier, checkout, command, { timeoutMs, preamble });
  };

  return { ...subject, verifier, hasTime: () => left() > 0, run, once };
}

/** The same commit and time budget, with the work of earlier rounds as part of the change. */
export async function withEarlierRounds(bench: Bench, base: string): Promise<Bench> {
  return { ...bench, ...(await changeFrom(bench.verifier, base, bench.commit)), conflicts: [] };
}

export async function changeFrom(
  { workspace: { history }, project }: Verifier,
  from: string,
  commit: string,
): Promise<Pick<Subject, "base" | "commit" | "changes" | "roles">> {
  const base = await history.treeOf(from);
  const change = { base, commit, changes: await history.changes(base, commit) };

  return { ...change, roles: await findRoles(history, change, project.checks) };
}

/** Builds the project, and returns the step that failed, if one did. */
export async function build(bench: Bench, checkout: Checkout): Promise<Observation | undefined> {
  for (const command of bench.verifier.project.build) {
    const step = await bench.run(checkout, command);
    if (step?.record.status !== "passed") return step;
  }
  return undefined;
}

export async function inFreshCheckout<Result>(
  verifier: Verifier,
  commit: string,
  work: (checkout: Checkout) => Promise<Result>,
  manifests = commit,
  code = manifests,
): Promise<Result> {
  const checkout = await freshCheckout(verifier, commit, manifests, code);

  try {
    return await work(checkout);
  } finally {
    await (verifier.discard ? verifier.discard(checkout) : checkout.dispose());
  }
}
