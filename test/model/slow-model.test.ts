// A file of its own: undici keeps one timer for the process, which has to start on the fake clock.
import { expect, onTestFinished, test, vi } from "vitest";
import { converse } from "./conversation.js";

test("a model may stay silent for longer than the five minutes that fetch allows", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  onTestFinished(() => void vi.useRealTimers());

  async function afterTwentyMinutes() {
    await vi.advanceTimersByTimeAsync(20 * 60_000);
    return { text: "At last" };
  }
  const { turn } = await converse([afterTwentyMinutes], { FORGE_MODEL_TIMEOUT_SECONDS: "1800" });

  expect((await turn()).text).toBe("At last");
});
