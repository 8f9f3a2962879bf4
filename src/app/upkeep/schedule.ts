import type { Logger } from "pino";
import { messageOf } from "../../domain/errors.js";
import { driverError } from "../../store/database/db.js";
import type { Services } from "../shared/services.js";
import { cleanDatabase } from "./clean-database.js";
import { cleanDisk } from "./disk.js";
import { redeliver } from "./redeliver.js";

const MINUTE_MS = 60_000;

/** For a process that takes deliveries, once it is listening. */
export function keepRedelivering(services: Pick<Services, "store" | "github" | "log">): void {
  let rounds = 0;
  const ask = (): Promise<void> => redeliver(services, { atOnce: rounds++ === 0 });

  schedule("Asking for failed deliveries", 5, ask, services.log);
}

/** For a process that works on runs. */
export function keepCleaning(services: Services): void {
  schedule("Cleaning the disk", 30, () => cleanDisk(services), services.log);
  schedule("Cleaning the database", 60, () => cleanDatabase(services), services.log);
}

/**
 * Runs a chore now, and again some minutes after each round, for as long as the process lives.
 * Neither a start nor a stop waits for it: it may be waiting for GitHub, and can end at any point.
 */
function schedule(name: string, minutes: number, chore: () => Promise<void>, log: Logger): void {
  chore()
    .catch((error: unknown) => log.warn(`${name} failed. ${messageOf(driverError(error))}`))
    .finally(() => setTimeout(schedule, minutes * MINUTE_MS, name, minutes, chore, log).unref());
}
