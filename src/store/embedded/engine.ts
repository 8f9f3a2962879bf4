import fs from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Extension, PGlite, types } from "@electric-sql/pglite";
import type { Logger } from "pino";
import { messageOf, UserError } from "../../domain/errors.js";

const SETTINGS = [
  "fsync=on",
  // The default, fdatasync, does nothing in PGlite's runtime.
  "wal_sync_method=fsync",
  "max_wal_size=128MB",
  // The runtime fills them with zeros at the start, so all of the default 128 MB would be resident.
  "shared_buffers=32MB",
  // A line of the log then begins with its severity, which quoted data cannot: it is indented.
  "log_line_prefix=",
];

const DEADLY_LINE = /^(PANIC:|FATAL:|Aborted\()/;

/** The part of Emscripten's module that holds the host's files. */
interface HostFiles {
  NODEFS: {
    stream_ops: { fsync?(stream: { nfd: number }): number };
    tryFSOperation(operation: () => void): void;
  };
}

/** PGlite's file system has no fsync. As an extension, this is in place before crash recovery. */
const realFsync: Extension = {
  name: "fsync",

  async setup(_pglite, options) {
    function install({ NODEFS }: HostFiles): void {
      NODEFS.stream_ops.fsync = (stream) => {
        NODEFS.tryFSOperation(() => fs.fsyncSync(stream.nfd));
        return 0;
      };
    }

    return { emscriptenOpts: { ...options, preRun: [...options.preRun, install] } };
  },
};

/** PGlite works on the calling thread, where a chain of queries would starve timers and sockets. */
class YieldingPGlite extends PGlite {
  override _runExclusiveQuery<T>(query: () => Promise<T>): Promise<T> {
    return super._runExclusiveQuery(() => nextTurn().then(query));
  }
}

/** Starts PGlite on an absolute path. The caller holds the lock. */
export async function startEngine(dir: string, log: Logger): Promise<PGlite> {
  let started = false;
  let startFailure: string | undefined;

  function watchLog(line: string): boolean {
    if (!DEADLY_LINE.test(line)) return false;

    startFailure ??= line;
    if (!started) return false;

    // PGlite would carry on, and report success for commits that it then loses.
    log.fatal(`The embedded database failed (${line}). Check the disk, then start Forge again.`);
    process.exit(1);
  }

  const pglite = new YieldingPGlite(dir, {
    startParams: [
      ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
      ...SETTINGS.flatMap((setting) => ["-c", setting]),
    ],
    extensions: { realFsync },
    onStderr: watchLog,
    // PGlite's own conversions go byte by byte, in JavaScript.
    serializers: { [types.BYTEA]: (bytes: Buffer) => `\\x${bytes.toString("hex")}` },
    parsers: { [types.BYTEA]: (hex) => Buffer.from(hex.slice(2), "hex") },
  });

  try {
    await pglite.waitReady;
  } catch (error) {
    throw new UserError(
      `The embedded database in ${dir} did not start (${startFailure ?? messageOf(error)}). ` +
        "Check the disk and the directory's permissions, or restore a backup.",
    );
  }

  started = true;
  return pglite;
}
