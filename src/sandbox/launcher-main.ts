// The launcher's own process. It imports little, because its size is what a fork costs.
import { messageOf } from "../domain/errors.js";
import { type LauncherAnswer, type LauncherOrder, TASKS, type Tasks } from "./launcher-tasks.js";
import { StartError } from "./process.js";

const running = new Map<number, AbortController>();
const unheard = new Map<number, () => void>();

function tell(id: number, chunk: Buffer): Promise<void> {
  process.send?.({ id, chunk }, () => {});
  return new Promise((resolve) => unheard.set(id, resolve));
}

async function perform<Name extends keyof Tasks>(
  id: number,
  { name, input }: { name: Name; input: Tasks[Name]["input"] },
  listens: boolean,
): Promise<LauncherAnswer> {
  const stop = new AbortController();
  const onOutput = listens ? (chunk: Buffer) => tell(id, chunk) : undefined;
  running.set(id, stop);

  try {
    return { id, result: await TASKS[name](input, stop.signal, onOutput) };
  } catch (error) {
    return error instanceof StartError
      ? { id, problem: error.reason, beforeStart: true }
      : { id, problem: messageOf(error), beforeStart: false };
  } finally {
    running.delete(id);
    unheard.delete(id);
  }
}

process.on("message", async (order: LauncherOrder) => {
  if (order.kind === "abort") running.get(order.id)?.abort();
  else if (order.kind === "heard") unheard.get(order.id)?.();
  else process.send?.(await perform(order.id, order, order.listens), () => {});
});

// A service manager signals every process, and the server still needs this one to hand its runs back.
process.on("SIGTERM", () => {}).on("SIGINT", () => {});

process.on("disconnect", () => {
  for (const stop of running.values()) stop.abort();
  process.exit();
});
