// The launcher's own process. It imports little, because its size is what a fork costs.
import { messageOf } from "../core/errors.js";
import { type LauncherAnswer, type LauncherOrder, TASKS, type Tasks } from "./launcher-tasks.js";
import { StartError } from "./process.js";

const running = new Map<number, AbortController>();

async function perform<Name extends keyof Tasks>(
  id: number,
  { name, input }: { name: Name; input: Tasks[Name]["input"] },
): Promise<LauncherAnswer> {
  const stop = new AbortController();
  running.set(id, stop);

  try {
    return { id, result: await TASKS[name](input, stop.signal) };
  } catch (error) {
    return error instanceof StartError
      ? { id, problem: error.reason, beforeStart: true }
      : { id, problem: messageOf(error), beforeStart: false };
  } finally {
    running.delete(id);
  }
}

process.on("message", async ({ id, task }: LauncherOrder) => {
  if (task) process.send?.(await perform(id, task), () => {});
  else running.get(id)?.abort();
});

// A service manager signals every process, and the server still needs this one to hand its runs back.
process.on("SIGTERM", () => {}).on("SIGINT", () => {});

process.on("disconnect", () => {
  for (const stop of running.values()) stop.abort();
  process.exit();
});
