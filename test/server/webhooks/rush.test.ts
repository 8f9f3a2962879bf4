import { performance } from "node:perf_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { watchForRush } from "../../../src/server/webhooks/rush.js";

test.each([
  [20, 0.9, "later"],
  [20, 0.1, "at once"],
  [1, 0.9, "at once"],
])(
  "after %i deliveries on a thread that is %f busy, work goes on %s",
  async (count, busy, when) => {
    vi.useFakeTimers({ toFake: ["setInterval"] });
    const load = vi
      .spyOn(performance, "eventLoopUtilization")
      .mockReturnValue({ utilization: busy });
    onTestFinished(() => {
      vi.useRealTimers();
      load.mockRestore();
    });

    const rush = watchForRush();
    for (let sent = 0; sent < count; sent++) rush.noteDelivery();
    vi.advanceTimersToNextTimer();

    // The clock stands still, so this rush never ends.
    const done = rush.giveWay().then(() => "at once");
    expect(await Promise.race([done, nextTurn("later")])).toBe(when);
    await done;
  },
);
