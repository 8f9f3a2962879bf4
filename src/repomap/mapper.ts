import { LRUCache } from "lru-cache";
import { detached } from "../text/truncate.js";
import type { Facts, Format } from "./facts.js";
import type { MappedFile, PastCommit, RepoMap } from "./map.js";
import { createParserPool, type PoolOptions } from "./pool.js";
import { formatOf, purposeOf } from "./purpose.js";
import { countTerms, wordsOf } from "./terms.js";

const THREADS = 2;
const CACHE_BYTES = 384 * 2 ** 20;
const PAST_CACHE_BYTES = 16 * 2 ** 20;
const BATCH_FILES = 250;
const MAX_FILE_BYTES = 512 * 1024;
const COMMITS_READ = 2000;
/** A commit that changes more files than this says little about any of them. */
const MAX_COMMIT_FILES = 30;

/** All that the map needs of git. */
export interface MapSource {
  listFiles(tree: string): Promise<{ path: string; type: string; oid: string }[]>;
  readBlobs(ids: readonly string[], maxBytes: number): Promise<Map<string, Buffer>>;
  recentCommits(commit: string, count: number): Promise<{ subject: string; paths: string[] }[]>;
}

export interface Mapper {
  /**
   * Maps `tree`, with the past up to `commit`. Once `enough` says so, no more files are read,
   * and the map is returned as far as it has got.
   */
  map(
    source: MapSource,
    at: { tree: string; commit: string },
    enough?: () => boolean,
  ): Promise<RepoMap>;
}

type Readable = MappedFile & { format: Format };

/** One serves a whole process: runs share its threads and its cache. */
export function createMapper(options: PoolOptions = {}): Mapper {
  const parse = createParserPool(THREADS, options);
  const known = new LRUCache<string, { facts: Facts | undefined }>({ maxSize: CACHE_BYTES });
  const pasts = new LRUCache<string, PastCommit[]>({ maxSize: PAST_CACHE_BYTES });
  /** Each run's last whole map, for as long as the run lasts. */
  const latest = new WeakMap<MapSource, { tree: string; commit: string; map: RepoMap }>();

  async function readBatch(source: MapSource, files: Readable[]): Promise<void> {
    const ids = files.map(({ oid }) => oid);
    const blobs = await source.readBlobs(ids, MAX_FILE_BYTES);
    const results = await parse(
      files.map((it) => ({ format: it.format, bytes: blobs.get(it.oid) })),
    );

    for (const [index, file] of files.entries()) {
      file.facts = results[index];
      known.set(keyOf(file), { facts: file.facts }, { size: sizeOf(file.facts) });
    }
  }

  /** Fills in the facts, and returns the number of files that it did not get to. */
  async function read(
    source: MapSource,
    files: Readable[],
    enough?: () => boolean,
  ): Promise<number> {
    const missing = files.filter((file) => {
      const cached = known.get(keyOf(file));
      file.facts = cached?.facts;
      return !cached;
    });
    missing.sort((a, b) => Number(b.purpose === "source") - Number(a.purpose === "source"));

    let taken = 0;
    let done = 0;
    async function lane(): Promise<void> {
      while (taken < missing.length && !enough?.()) {
        const batch = missing.slice(taken, taken + BATCH_FILES);
        taken += batch.length;

        try {
          await readBatch(source, batch);
          done += batch.length;
        } catch (error) {
          options.onError?.(error);
        }
      }
    }

    // One lane more than there are threads, so that git reads while they parse.
    await Promise.all(Array.from({ length: THREADS + 1 }, lane));
    return missing.length - done;
  }

  async function pastOf(source: MapSource, commit: string): Promise<PastCommit[]> {
    const cached = pasts.get(commit);
    if (cached) return cached;

    const past = (await source.recentCommits(commit, COMMITS_READ))
      .filter(({ paths }) => paths.length <= MAX_COMMIT_FILES)
      .map(({ subject, paths }) => ({
        subject: countTerms(wordsOf(subject)),
        paths: paths.map(detached),
      }));

    const bytes = past.reduce((sum, { paths }) => sum + 400 + 100 * paths.length, 200);
    pasts.set(commit, past, { size: bytes });
    return past;
  }

  return {
    async map(source, { tree, commit }, enough) {
      const last = latest.get(source);
      if (last?.tree === tree && last.commit === commit) return last.map;

      const [entries, past] = await Promise.all([source.listFiles(tree), pastOf(source, commit)]);

      const files = entries.map(({ path, type, oid }): MappedFile => {
        const purpose = type === "symlink" || type === "submodule" ? "other" : purposeOf(path);
        const format = purpose === "other" ? undefined : formatOf(path, purpose);
        return { path, oid, purpose, format, facts: undefined };
      });
      const readable = files.filter((file): file is Readable => file.format !== undefined);

      const map = { files, past, unread: await read(source, readable, enough) };
      if (map.unread === 0) latest.set(source, { tree, commit, map });
      return map;
    },
  };
}

/** Joined, because a concatenation would keep alive the whole listing that the id was cut from. */
function keyOf({ format, oid }: Readable): string {
  return [format, oid].join(" ");
}

/** An estimate, in bytes. */
function sizeOf(facts: Facts | undefined): number {
  if (!facts) return 200;

  const imports = facts.imports.reduce((sum, name) => sum + name.length + 24, 0);
  return 900 + facts.outline.length + imports + facts.words.byteLength + facts.names.byteLength;
}
