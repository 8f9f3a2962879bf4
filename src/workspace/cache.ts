import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, stat, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import type { Sandbox } from "../sandbox/sandbox.js";
import { listIfPresent, readIfPresent, removeDirectory } from "./disk.js";
import { readOnly } from "./site.js";
import { type Holder, transfer } from "./transfer.js";
import type { CacheEntry } from "./workspace.js";

const DEFAULT_LIMIT_BYTES = 10 * 2 ** 30;

/** One repository may not push out all the others. */
const LARGEST_SHARE = 0.4;

export interface DependencyCache {
  /** False when there is no such entry or it could not be copied whole. */
  restore(entry: CacheEntry, to: Holder): Promise<boolean>;
  /**
   * The entry's very files, as hard links in `dir`, where they outlast its eviction. Nothing may
   * write to them. Undefined when there is no such entry or it could not be linked whole.
   */
  borrow(entry: CacheEntry, dir: string): Promise<Holder | undefined>;
  /** Does nothing when the entry exists, is too large or cannot be copied. */
  save(entry: CacheEntry, from: Holder): Promise<void>;
}

interface CacheSettings {
  sandbox: Sandbox;
  /** Shared by all repositories. */
  dir: string;
  /** The run's own, on the same file system, so that what a crash leaves is swept. */
  scratch: string;
  repositoryKey: string;
  limitBytes?: number;
}

/** Entries appear and disappear by rename, and never change in between. */
export function openCache(place: CacheSettings): DependencyCache {
  const { sandbox, dir, scratch, repositoryKey, limitBytes = DEFAULT_LIMIT_BYTES } = place;

  function pathOf({ key }: CacheEntry): string {
    const identity = [repositoryKey, key, process.arch, sandbox.homeFiles];
    return join(dir, createHash("sha256").update(JSON.stringify(identity)).digest("hex"));
  }

  return {
    async restore(entry, to) {
      const path = pathOf(entry);
      if (!(await markUsed(path))) return false;

      const { exitCode } = await transfer(sandbox, holderAt(path), to, entry.paths);
      return exitCode === 0 && existsSync(path);
    },

    async borrow(entry, target) {
      const path = pathOf(entry);
      if (sandbox.kind === "none" || !(await markUsed(path))) return undefined;

      // On the host, since a link cannot cross mounts. It follows no symlink, and nothing else writes.
      await mkdir(target);
      const linked = await Promise.all(
        Object.values(holderAt(path)).map(({ source }) =>
          succeeds(execa("cp", ["-alP", "--", source, target], { stdio: "ignore" })),
        ),
      );
      if (!linked.includes(false) && existsSync(path)) {
        const { home, work } = holderAt(target);
        return { home: readOnly(home), work: readOnly(work) };
      }

      await removeDirectory(target);
      return undefined;
    },

    async save(entry, from) {
      // Unconfined, any command could write to the cache.
      if (sandbox.kind === "none" || existsSync(pathOf(entry))) return;

      const draft = await mkdtemp(join(scratch, "cache-"));
      const holder = holderAt(draft);
      await Promise.all([holder.home.source, holder.work.source].map((it) => mkdir(it)));

      const { exitCode } = await transfer(sandbox, from, holder, entry.paths);
      const bytes = await sizeOf(draft);

      if (exitCode === 0 && bytes <= limitBytes * LARGEST_SHARE) {
        await writeFile(join(draft, "bytes"), String(bytes));
        await mkdir(dir, { recursive: true });
        await shrinkTo(limitBytes - bytes, place);
        await succeeds(rename(draft, pathOf(entry)));
      }
      await removeDirectory(draft);
    },
  };
}

function holderAt(path: string): Holder {
  return {
    home: { source: join(path, "home"), target: "/forge/cache-home", writable: true },
    work: { source: join(path, "workspace"), target: "/forge/cache-workspace", writable: true },
  };
}

function markUsed(path: string): Promise<boolean> {
  return succeeds(utimes(path, new Date(), new Date()));
}

async function sizeOf(path: string): Promise<number> {
  const { stdout, failed } = await execa("du", ["-sk", path], { reject: false });
  return failed ? Number.POSITIVE_INFINITY : Number.parseInt(stdout, 10) * 1024;
}

/** Removes the entries that were used longest ago. */
async function shrinkTo(limitBytes: number, { dir, scratch }: CacheSettings): Promise<void> {
  const entries = await Promise.all(
    (await listIfPresent(dir)).map(async (name) => ({
      name,
      bytes: Number((await readIfPresent(join(dir, name, "bytes"))) ?? 0),
      usedAt: (await stat(join(dir, name)).catch(() => undefined))?.mtimeMs ?? 0,
    })),
  );

  let total = 0;
  for (const { name, bytes } of entries.sort((a, b) => b.usedAt - a.usedAt)) {
    total += bytes;
    if (total <= limitBytes) continue;

    const doomed = join(scratch, name);
    if (await succeeds(rename(join(dir, name), doomed))) await removeDirectory(doomed);
  }
}

/** For steps that another process may have got to first. */
function succeeds(step: Promise<unknown>): Promise<boolean> {
  return step.then(
    () => true,
    () => false,
  );
}
