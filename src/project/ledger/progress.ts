// How far a command's tests have got, while it runs or when its time is up.
import { setTimeout as sleep } from "node:timers/promises";
import type { TestProgress } from "../../domain/test-output.js";

const LOOK_EVERY_MS = 3000;

/** Someone who waits for a command. */
export interface Onlooker {
  onProgress(progress: TestProgress | undefined, elapsedMs: number): void;
  /** Once tests have begun, this long with no output and no news of a test counts as a timeout. */
  patienceMs: number;
}

export interface Glance {
  progress: TestProgress | undefined;
  /** How much the command has printed. */
  bytes: number;
}

/** Hooks and output mostly tell of the same tests, so the one that knows more is believed. */
export function furthest(hooked: TestProgress, printed: TestProgress): TestProgress | undefined {
  const best = hooked.running || hooked.passed >= printed.passed ? hooked : printed;
  return [best, printed].find(({ running, last }) => running ?? last);
}

/** Keeps the onlooker informed until `ended`. True as soon as the command has stalled. */
export async function follow(
  onlooker: Onlooker,
  glance: () => Promise<Glance>,
  ended: AbortSignal,
): Promise<boolean> {
  const began = performance.now();
  const pause = Math.min(LOOK_EVERY_MS, onlooker.patienceMs);
  let latest = { seen: "", at: began };

  while (await sleep(pause, true, { signal: ended }).catch(() => false)) {
    const { progress, bytes } = await glance();
    if (ended.aborted) break;

    const now = { seen: JSON.stringify([progress, bytes]), at: performance.now() };
    if (now.seen !== latest.seen) latest = now;
    if (progress && now.at - latest.at >= onlooker.patienceMs) return true;

    onlooker.onProgress(progress, now.at - began);
  }
  return false;
}
