import { setTimeout as sleep } from "node:timers/promises";
import type { ModelFailure, ModelRequest } from "../domain/model.js";
import type { Diagnosis } from "./failures.js";
import type { Draft, Fault } from "./wire/model-api.js";

/** One wait for each retry: six tries in about two minutes. */
export const RETRY_WAITS_MS: readonly number[] = [2_000, 6_000, 15_000, 35_000, 60_000];

const MAX_RETRY_AFTER_MS = 60_000;

/** Each costs a whole deadline, and the provider may bill for it. */
const MAX_TIMEOUTS = 2;

const ABORTED: ModelFailure = { kind: "aborted", message: "The model request was stopped." };

interface Retrying extends Pick<ModelRequest, "signal" | "onRetry"> {
  waitsMs: readonly number[];
  diagnose(fault: Fault): Diagnosis;
}

export async function withRetries(
  tryOnce: () => Promise<Draft | Fault>,
  { signal, onRetry, waitsMs, diagnose }: Retrying,
): Promise<Draft | ModelFailure> {
  let timeouts = 0;

  for (let tries = 1; !signal.aborted; tries++) {
    const outcome = await tryOnce();
    if (signal.aborted) break;
    if (outcome.kind === "draft") return outcome;
    if (outcome.kind === "timeout") timeouts++;

    const { kind, reason, advice } = diagnose(outcome);
    if (kind !== "unavailable") return { kind, message: `${reason}. ${advice}` };

    const backoffMs = waitsMs[tries - 1];
    if (backoffMs === undefined || timeouts === MAX_TIMEOUTS) {
      const count = tries === 1 ? "" : `, after ${tries} tries`;
      return { kind, message: `${reason}${count}. ${advice}` };
    }

    const waitMs = Math.ceil(requestedWaitMs(outcome) ?? withJitter(backoffMs));
    await onRetry?.({ reason, waitMs });
    // Only an abort rejects, and that ends the loop.
    await sleep(waitMs, undefined, { signal }).catch(() => undefined);
  }

  return ABORTED;
}

/** Runs that were refused together should not return together. */
function withJitter(waitMs: number): number {
  return waitMs * (1 - Math.random() / 4);
}

function requestedWaitMs(fault: Fault): number | undefined {
  if (fault.kind !== "error" || !fault.headers) return undefined;

  const retryAfter = fault.headers.get("retry-after") ?? "";
  const waitMs = [
    Number.parseFloat(fault.headers.get("retry-after-ms") ?? ""),
    Number.parseFloat(retryAfter) * 1000,
    Date.parse(retryAfter) - Date.now(),
  ].find((reading) => !Number.isNaN(reading));

  return waitMs === undefined || waitMs < 0 ? undefined : Math.min(waitMs, MAX_RETRY_AFTER_MS);
}
