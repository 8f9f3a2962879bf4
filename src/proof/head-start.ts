// Begins the runs that proof is likely to need beside the checks, so that a verdict comes sooner.
import { availableParallelism } from "node:os";
import { mayHoldInlineTests } from "../ecosystems/inline-tests.js";
import { supplyFor } from "../project/supply.js";
import { startBaseTests } from "./base-tests.js";
import { type Bench, openBench, type Subject } from "./bench.js";
import type { CheckPlan } from "./check-plan.js";
import type { Beside } from "./checks.js";
import { changedTestsCommand } from "./examine.js";
import { createOnce, type Once } from "./once.js";
import type { Verifier } from "./parts.js";
import type { VerifyRequest } from "./request.js";
import { pathsWith } from "./roles.js";
import { type Probe, runSides } from "./sides.js";

export interface HeadStart extends Beside {
  /** A bench that is opened with this finds the runs that have begun. */
  once: Once;
}

/**
 * It decides nothing: a run that nobody asks for is wasted, and one that is missing is made when it
 * is asked for. One command runs at a time, and only in a sandbox, where two cannot share a port.
 */
export async function beginHeadStart(
  verifier: Verifier,
  subject: Subject,
  request: VerifyRequest,
  plan: CheckPlan,
): Promise<HeadStart> {
  const once = createOnce();
  const stopping = new AbortController();
  const signal = AbortSignal.any([verifier.signal, stopping.signal]);

  // Changed dependencies are fetched here once, and not by each side that finds them missing.
  const isWorthIt =
    verifier.workspace.confined &&
    availableParallelism() > 1 &&
    changesCodeAndTests(subject) &&
    (await supplyFor(verifier, subject.commit)).ok;

  // Whatever goes wrong here comes up again when the run is asked for.
  const bench = openBench({ ...verifier, signal }, subject, once);
  let isAtWork = isWorthIt;
  const ended = (): void => {
    isAtWork = false;
  };
  const running = isWorthIt && runLikely(bench, request, plan).then(ended, ended);

  async function stop(): Promise<void> {
    stopping.abort();
    await running;
  }

  return { once, isAtWork: () => isAtWork, stop };
}

function changesCodeAndTests({ roles, conflicts }: Subject): boolean {
  const product = pathsWith(roles, "product");
  const hasTests = pathsWith(roles, "test").length > 0 || product.some(mayHoldInlineTests);

  return conflicts.length === 0 && product.length > 0 && hasTests;
}

async function runLikely(bench: Bench, request: VerifyRequest, plan: CheckPlan): Promise<void> {
  const probes = likelyProbes(bench, request, plan);

  if (probes.length > 0) await runSides(bench, probes, []);
  await startBaseTests(bench);
}

function likelyProbes(bench: Bench, request: VerifyRequest, plan: CheckPlan): Probe[] {
  const narrower = changedTestsCommand(bench);
  const own = request.claims.filter(({ inherited }) => !inherited).map(({ id }) => id);

  const claimed = plan.planned
    .filter(({ criteria }) => criteria.some((id) => own.includes(id)))
    .map(({ command, role }) => ({
      command: (role === "check" && narrower) || command,
      byRunner: plan.byRunner.has(command),
    }));

  const changed = request.changedTests && narrower ? [{ command: narrower, byRunner: true }] : [];
  return [...claimed, ...changed];
}
