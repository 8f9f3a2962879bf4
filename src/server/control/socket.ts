// How a command reaches the store. Only one process can have the embedded database open, so a
// running server does the work, asked through a socket that only its own user can open.
import { once } from "node:events";
import { chmod, mkdtemp, rename, rm, stat } from "node:fs/promises";
import { connect, createServer, type Socket } from "node:net";
import { join, resolve } from "node:path";
import { z } from "zod";
import { codeOf, messageOf, UserError } from "../../domain/errors.js";
import { withShortPath } from "../../store/embedded/lock.js";

const SOCKET = "control.sock";

const controlRequestSchema = z.object({ operation: z.string(), input: z.unknown() });
export type ControlRequest = z.infer<typeof controlRequestSchema>;

const answerSchema = z.union([
  z.object({ output: z.string() }),
  z.object({ error: z.string(), mendable: z.boolean() }),
]);
type Answer = z.infer<typeof answerSchema>;

/** Answers requests until the returned function is called. */
export async function serveControl(
  dataDir: string,
  perform: (request: ControlRequest) => Promise<string>,
): Promise<() => Promise<void>> {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    socket.on("error", () => socket.destroy());
    void answerTo(socket, perform).then((answer) => socket.end(JSON.stringify(answer)));
  });

  // It is made in a private folder, so that there is no moment at which others could connect.
  const path = resolve(dataDir, SOCKET);
  const nursery = await mkdtemp(resolve(dataDir, "control-"));
  try {
    await withShortPath(nursery, (dir) => once(server.listen(join(dir, SOCKET)), "listening"));
    await chmod(join(nursery, SOCKET), 0o600);
    await rename(join(nursery, SOCKET), path);
  } finally {
    await rm(nursery, { recursive: true });
  }
  const { ino } = await stat(path);

  return async () => {
    // With DATABASE_URL, a later process on the same data directory may have taken the name.
    const current = await stat(path).catch(() => undefined);
    if (current?.ino === ino) await rm(path, { force: true });
    server.close();
  };
}

async function answerTo(
  socket: Socket,
  perform: (request: ControlRequest) => Promise<string>,
): Promise<Answer> {
  try {
    return { output: await perform(controlRequestSchema.parse(JSON.parse(await readAll(socket)))) };
  } catch (error) {
    return { error: messageOf(error), mendable: error instanceof UserError };
  }
}

/** The running server's output. Undefined if no server is running. */
export async function askServer(
  dataDir: string,
  request: ControlRequest,
): Promise<string | undefined> {
  const socket = await reach(dataDir);
  if (!socket) return undefined;

  const text = await readAll(socket.end(JSON.stringify(request))).catch(() => "");
  if (!text) throw new UserError("The server stopped before it answered. Try again.");

  const answer = answerSchema.parse(JSON.parse(text));
  if ("output" in answer) return answer.output;
  throw answer.mendable ? new UserError(answer.error) : new Error(`The server: ${answer.error}`);
}

function reach(dataDir: string): Promise<Socket | undefined> {
  return withShortPath(resolve(dataDir), async (dir) => {
    const socket = connect({ path: join(dir, SOCKET) });

    try {
      await once(socket, "connect");
      return socket;
    } catch (error) {
      if (["ENOENT", "ECONNREFUSED"].includes(codeOf(error) ?? "")) return undefined;

      throw new UserError(
        `Cannot reach the server through ${join(dataDir, SOCKET)} (${codeOf(error)}). ` +
          "Run this as the user that Forge runs as.",
      );
    }
  });
}

/** Not an async iteration, which would close the half that is still to be written. */
async function readAll(socket: Socket): Promise<string> {
  const chunks: Buffer[] = [];
  socket.on("data", (chunk: Buffer) => chunks.push(chunk));

  await once(socket, "end");
  return Buffer.concat(chunks).toString();
}
