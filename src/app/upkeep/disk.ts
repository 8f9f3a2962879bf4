import { codeOf, messageOf, StopRequest } from "../../domain/errors.js";
import { getRun } from "../../store/queries/runs.js";
import {
  bytesOfRun,
  freeBytes,
  removeRuns,
  runsOnDisk,
  shrinkCaches,
} from "../../workspace/disk-budget.js";
import type { Services } from "../shared/services.js";

const GB = 2 ** 30;
const DAY_MS = 24 * 60 * 60_000;

/** The embedded database stops taking deliveries below this, so runs must not eat into it. */
const FLOOR_BYTES = GB / 2;

/** Asking for the free space costs nothing. Measuring a run walks all of its files. */
const PACE = { lookMs: 2000, measureMs: 60_000 };

type Disk = Pick<Services, "settings" | "store" | "dataDir">;

export const DISK_FULL = "The worker's disk is full.";

class DiskFull extends Error {
  override readonly name = "DiskFull";
  override readonly message = DISK_FULL;
}

/** Git and the shell report it in words alone. */
export function isDiskFull(error: unknown): boolean {
  return (
    error instanceof DiskFull ||
    ["ENOSPC", "EDQUOT"].includes(codeOf(error) ?? "") ||
    /No space left on device|Disk quota exceeded/.test(messageOf(error))
  );
}

/** Removes the folders of ended runs, and brings mirrors and caches within their budget. */
export async function cleanDisk({ settings, store, dataDir }: Disk): Promise<void> {
  const ended: string[] = [];

  // A folder that the database does not know may belong to a `forge run` in a terminal.
  for (const id of await runsOnDisk(dataDir)) {
    if ((await getRun(store.db, id))?.state === "finished") ended.push(id);
  }
  await removeRuns(dataDir, ended);

  const full = (await freeBytes(dataDir)) < FLOOR_BYTES;
  await shrinkCaches(dataDir, {
    budgetBytes: full ? 0 : settings.diskBudgetGb * GB,
    unusedSince: Date.now() - settings.retentionDays * DAY_MS,
  });
}

/** Throws if there is no room for a run, even without the caches. */
export async function makeRoom(disk: Disk): Promise<void> {
  if ((await freeBytes(disk.dataDir)) >= FLOOR_BYTES) return;

  await cleanDisk(disk);
  if ((await freeBytes(disk.dataDir)) < FLOOR_BYTES) throw new DiskFull();
}

/** The signal stops a run that outgrows its limit, and interrupts one when the disk fills up. */
export function watchDisk(
  { settings: { runDiskGb }, dataDir }: Disk,
  runId: string,
  pace = PACE,
): { signal: AbortSignal; end(): void } {
  const controller = new AbortController();
  let last = { bytes: 0, free: 0, at: Date.now() };
  let looking = false;

  async function look(): Promise<void> {
    const free = await freeBytes(dataDir);
    const mayBeOver = last.bytes + (last.free - free) > runDiskGb * GB;

    if (mayBeOver || Date.now() - last.at >= pace.measureMs) {
      last = { bytes: await bytesOfRun(dataDir, runId), free, at: Date.now() };
    }
    last.free ||= free;

    if (last.bytes > runDiskGb * GB) {
      const why = `Stopped, because the run's files passed the disk limit of ${runDiskGb} GB.`;
      controller.abort(new StopRequest(why));
    } else if (free < FLOOR_BYTES) controller.abort(new DiskFull());
  }

  const timer = setInterval(async () => {
    if (looking) return;

    looking = true;
    // A disk that cannot be asked fails the run's own next step, which is where that is handled.
    await look().catch(() => {});
    looking = false;
  }, pace.lookMs);

  return { signal: controller.signal, end: () => clearInterval(timer) };
}
