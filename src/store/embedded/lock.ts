// PGlite has no lock, and a second process that opens its directory destroys committed rows.
//
// The lock is a listening Unix socket. The kernel closes it when its process dies, however that
// happens; it owes nothing to process ids; and containers that share the directory see it.
// Each contender listens under a name of its own before it looks for others, so of two that come
// together at least one sees the other, and nobody has to replace a stale file in a race.
import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, readdir, rm, symlink } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../domain/errors.js";

export type Unlock = () => Promise<void>;

/** A socket's path is cut off silently after 103 bytes on macOS, and 107 on Linux. */
const MAX_SOCKET_PATH_BYTES = 100;
const NAME_LENGTH = 12;
const TRIES = 5;

/** Takes the lock that `dir` stands for. Undefined if a living process holds it. */
export async function takeLock(dir: string): Promise<Unlock | undefined> {
  await mkdir(dir, { recursive: true, mode: 0o700 });

  return withShortPath(resolve(dir), async (shortDir) => {
    for (let tried = 0; tried < TRIES; tried++) {
      const unlock = await contend(dir, shortDir);
      if (unlock) return unlock;

      // The other may be a contender that has stepped back too.
      await sleep(randomInt(10, 80));
    }

    return undefined;
  });
}

async function contend(dir: string, shortDir: string): Promise<Unlock | undefined> {
  const ownName = randomBytes(NAME_LENGTH / 2).toString("hex");
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(join(shortDir, ownName)), "listening");

  async function unlock(): Promise<void> {
    server.close();
    await rm(join(dir, ownName), { force: true });
  }

  const others = (await readdir(dir)).filter((name) => name !== ownName);
  const alive = await Promise.all(others.map((name) => isListening(join(shortDir, name))));

  if (alive.includes(true)) {
    await unlock();
    return undefined;
  }

  await Promise.all(others.map((name) => rm(join(dir, name), { force: true })));
  return unlock;
}

/** In doubt, as when the socket belongs to another user, the answer is yes. */
async function isListening(path: string): Promise<boolean> {
  const socket = connect({ path });

  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    return !["ECONNREFUSED", "ENOENT", "ENOTSOCK"].includes(codeOf(error) ?? "");
  } finally {
    socket.destroy();
  }
}

/** Gives `use` a name for `dir` that leaves room for a socket's name of 12 bytes. */
export async function withShortPath<T>(
  dir: string,
  use: (shortDir: string) => Promise<T>,
): Promise<T> {
  if (Buffer.byteLength(dir) + 1 + NAME_LENGTH <= MAX_SOCKET_PATH_BYTES) return use(dir);

  // Not os.tmpdir(), which can be long itself.
  const parent = await mkdtemp("/tmp/forge-lock-");

  try {
    const link = join(parent, "dir");
    await symlink(dir, link);
    return await use(link);
  } finally {
    await rm(parent, { recursive: true });
  }
}
