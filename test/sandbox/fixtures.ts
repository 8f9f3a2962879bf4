import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished, test } from "vitest";
import { createSandbox } from "../../src/project/machine.js";
import { sandboxTest } from "../support/machine.js";
import { tempDir } from "../support/temp.js";

export const KINDS = [
  { kind: "bubblewrap", it: sandboxTest },
  { kind: "none", it: test },
];

/** A sandbox with an empty workspace, and `run(script, overrides)` in it. */
export async function openSandbox(kind, registries = undefined) {
  const sandbox = await createSandbox({ kind, registries });
  const mount = { source: tempDir(), target: "/workspace", writable: true };
  const defaults = { mounts: [mount], cwd: sandbox.locate(mount), timeoutMs: 100_000 };
  const run = (script, overrides = {}) => sandbox.run({ ...defaults, script, ...overrides });

  return { sandbox, mount, dir: mount.source, run };
}

/** A loopback HTTP server for this test, which records its requests. */
export async function startServer(reply = (_request, response) => response.end("hello")) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    reply(request, response);
  });

  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });

  const { port } = server.address();
  const listed = { host: "127.0.0.1", port, mayBeLocal: true };
  return { server, port, requests, listed, url: `http://127.0.0.1:${port}` };
}
