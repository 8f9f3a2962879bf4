import { randomUUID } from "node:crypto";
import { mkdir, rename, stat, statfs } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { ignoreMissing, listIfPresent, readIfPresent, removeDirectory } from "./disk.js";
import { dropPins } from "./mirror.js";

/** A mirror has no pin until a run's first fetch ends, which can take half an hour. */
const FIRST_FETCH_MS = 60 * 60_000;

/** A mirror or a dependency cache: anything that can be made again. */
interface Item {
  path: string;
  bytes: number;
  usedAt: number;
  inUse: boolean;
}

export async function freeBytes(dataDir: string): Promise<number> {
  const { bavail, bsize } = await statfs(dataDir);
  return bavail * bsize;
}

/** All of a run's checkouts, with their dependencies and temporary files. */
export function bytesOfRun(dataDir: string, runId: string): Promise<number> {
  return sizeOf(join(dataDir, "runs", runId));
}

export function runsOnDisk(dataDir: string): Promise<string[]> {
  return listIfPresent(join(dataDir, "runs"));
}

/** Removes what killed workers left of these runs. */
export async function removeRuns(dataDir: string, runIds: readonly string[]): Promise<void> {
  for (const mirror of await mirrorsIn(dataDir)) {
    await dropPins(mirror, (name) => runIds.includes(name));
  }
  for (const id of runIds) await removeDirectory(join(dataDir, "runs", id));
}

/**
 * Removes the mirrors and caches that were last used before `unusedSince`, and then the oldest
 * until the rest fit the budget. A mirror that a run is using counts, but stays.
 */
export async function shrinkCaches(
  dataDir: string,
  limits: { budgetBytes: number; unusedSince: number },
): Promise<void> {
  const trash = join(dataDir, "trash");
  const items = await itemsIn(dataDir);
  let total = items.reduce((sum, { bytes }) => sum + bytes, 0);

  for (const { path, bytes, usedAt, inUse } of items.sort((a, b) => a.usedAt - b.usedAt)) {
    const due = total > limits.budgetBytes || usedAt < limits.unusedSince;

    // Measuring took a while, in which a run may have come for it.
    if (!due || inUse || (await lastUse(path)) !== usedAt) continue;

    // By rename, so that no run ever finds half of it.
    await mkdir(trash, { recursive: true });
    await rename(path, join(trash, randomUUID())).catch(ignoreMissing);
    total -= bytes;
  }

  for (const name of await listIfPresent(trash)) await removeDirectory(join(trash, name));
}

async function itemsIn(dataDir: string): Promise<Item[]> {
  const items: Item[] = [];

  for (const path of await mirrorsIn(dataDir)) {
    const usedAt = await lastUse(path);
    const pins = await listIfPresent(join(path, "refs", "runs"));
    const inUse = pins.length > 0 || Date.now() - usedAt < FIRST_FETCH_MS;

    items.push({ path, bytes: await sizeOf(path), usedAt, inUse });
  }

  for (const name of await listIfPresent(join(dataDir, "cache"))) {
    const path = join(dataDir, "cache", name);
    const bytes = Number((await readIfPresent(join(path, "bytes"))) ?? 0);

    // A run whose cache goes while it is being copied installs its dependencies instead.
    items.push({ path, bytes, usedAt: await lastUse(path), inUse: false });
  }
  return items;
}

async function mirrorsIn(dataDir: string): Promise<string[]> {
  const names = await listIfPresent(join(dataDir, "mirrors"));
  return names.filter((name) => name.endsWith(".git")).map((it) => join(dataDir, "mirrors", it));
}

/** Opening a mirror replaces its HEAD, and restoring a cache touches it. */
async function lastUse(dir: string): Promise<number> {
  return (await stat(dir).catch(ignoreMissing))?.mtimeMs ?? 0;
}

/** `du` fails when a file vanishes under it, but still gives the total of the rest. */
async function sizeOf(dir: string): Promise<number> {
  const { stdout } = await execa("du", ["-sk", dir], { reject: false, stderr: "ignore" });
  return (Number.parseInt(stdout, 10) || 0) * 1024;
}
