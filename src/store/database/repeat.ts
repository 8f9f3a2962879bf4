import type { Logger } from "pino";
import { messageOf } from "../../domain/errors.js";
import { driverError } from "./db.js";

/** Runs a chore at intervals, never two rounds at once. Returns the function that ends this. */
export function repeat(
  chore: { name: string; everyMs: number; run(): Promise<void> },
  log: Logger,
): () => Promise<void> {
  let round: Promise<void> | undefined;

  const timer = setInterval(() => {
    round ??= chore
      .run()
      .catch((error) => log.warn(`${chore.name} failed: ${messageOf(driverError(error))}`))
      .finally(() => {
        round = undefined;
      });
  }, chore.everyMs);

  return async () => {
    clearInterval(timer);
    await round;
  };
}
