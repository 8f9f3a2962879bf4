// GitHub gives an answer ten seconds, and a stored delivery can wait. So in a rush, answers go first.
import { type EventLoopUtilization, performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";

const WINDOW_MS = 250;
/** More deliveries than this in one window, on a thread that is busier than this, are a rush. */
const FEW_DELIVERIES = 4;
const BUSY_SHARE = 0.5;
/** So that work goes on, however long a rush lasts. */
const MOST_WINDOWS = 4;

export interface Rush {
  noteDelivery(): void;
  /** Resolves at once unless there is a rush, and after a second at the latest. */
  giveWay(): Promise<void>;
}

export function watchForRush(): Rush {
  let deliveries = 0;
  let rushing = false;
  let before: EventLoopUtilization = performance.eventLoopUtilization();

  setInterval(() => {
    const now = performance.eventLoopUtilization();
    const { utilization } = performance.eventLoopUtilization(now, before);

    rushing = deliveries > FEW_DELIVERIES && utilization > BUSY_SHARE;
    [before, deliveries] = [now, 0];
  }, WINDOW_MS).unref();

  return {
    noteDelivery: () => void deliveries++,

    async giveWay() {
      for (let waits = 0; rushing && waits < MOST_WINDOWS; waits++) await sleep(WINDOW_MS);
    },
  };
}
