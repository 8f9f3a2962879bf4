// Where proof does its work: clean checkouts, under one time budget.
import type { RepositoryConfig } from "../../config/repository.js";
import type { FileChange } from "../../core/change.js";
import type { Checkout } from "../../workspace/workspace.js";
import { treeBeforeForge } from "../before-forge.js";
import { type Observation, observe } from "../command.js";
import { type EnvironmentContext, freshCheckout } from "../environment/checkouts.js";

export interface Verifier extends EnvironmentContext {
  config: Pick<RepositoryConfig, "proof">;
}

/** Go names passing tests only when asked. Python's cache misses an edit within the same second. */
export const NAME_EVERY_TEST = 'export GOFLAGS="$GOFLAGS -v" PYTHONDONTWRITEBYTECODE=1';

export const OUT_OF_TIME = "the time for proof ran out";

/** The commit under proof. */
export interface Bench {
  verifier: Verifier;
  commit: string;
  /** The tree that `changes` lead from. */
  base: string;
  changes: readonly FileChange[];
  hasTime(): boolean;
  /** Undefined when the budget ends before the command does. */
  run(checkout: Checkout, command: string): Promise<Observation | undefined>;
}

export function openBench(
  verifier: Verifier,
  commit: string,
  changes: readonly FileChange[],
): Bench {
  const deadline = Date.now() + verifier.config.proof.minutes * 60_000;
  const left = (): number => Math.floor(deadline - Date.now());

  async function run(checkout: Checkout, command: string): Promise<Observation | undefined> {
    const timeoutMs = left();
    if (timeoutMs <= 0) return undefined;

    return observe(verifier, checkout, command, { timeoutMs, preamble: NAME_EVERY_TEST });
  }

  const base = verifier.recorder.state.start.tree;
  return { verifier, commit, base, changes, hasTime: () => left() > 0, run };
}

/** The same commit and time budget, with the work of earlier rounds as part of the change. */
export async function withEarlierRounds(bench: Bench): Promise<Bench> {
  const { recorder, workspace } = bench.verifier;
  const base = treeBeforeForge(recorder.state.start);

  return { ...bench, base, changes: await workspace.history.changes(base, bench.commit) };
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
): Promise<Result> {
  const checkout = await freshCheckout(verifier, commit, manifests);

  try {
    return await work(checkout);
  } finally {
    await checkout.dispose();
  }
}
