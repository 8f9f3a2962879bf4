// The built `forge` as a process. The demo uses this too, so it must not import vitest.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const GUARD = new URL("./loopback-guard.mjs", import.meta.url).href;
const BUILT = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** A first start makes the database, which takes minutes on a crowded machine. */
const START_LIMIT_MS = 220_000;

export const ADMIN_TOKEN = "admin-token-for-loopback";

/** Only `env` and PATH reach the process, so no real key or setting of this machine can. */
export function spawnForge(
  args,
  { cwd, env, guarded = true, nodeArgs = [], bin = process.env.FORGE_TEST_BIN ?? BUILT },
) {
  const guard = guarded ? ["--import", GUARD] : [];

  return spawn(process.execPath, [...guard, ...nodeArgs, bin, ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: cwd, ...env },
  });
}

/** Runs a command to its end. */
export async function runForge(args, { input = "", ...options }) {
  const child = spawnForge(args, options);
  const result = { stdout: "", stderr: "" };

  child.stdout.on("data", (chunk) => (result.stdout += chunk));
  child.stderr.on("data", (chunk) => (result.stderr += chunk));
  child.stdin.on("error", () => {}).end(input);

  const [code] = await once(child, "close");
  return { code, ...result };
}

/** Starts `forge start` on a free port, and resolves once it serves or works. */
export async function startForge({ args = [], env, ...options }) {
  const defaults = { HOST: "127.0.0.1", PORT: "0", FORGE_ADMIN_TOKEN: ADMIN_TOKEN };
  const child = spawnForge(["start", ...args], { ...options, env: { ...defaults, ...env } });
  const exited = once(child, "close");
  const output = [];

  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => output.push(line));
  }

  const ready = args.includes("web") ? "Listening for" : "Ready for work";
  function isReady() {
    if (child.exitCode !== null) throw new Error(`Forge exited:\n${output.join("\n")}`);
    return output.some((line) => line.includes(ready));
  }

  await until(`Forge to log "${ready}"`, isReady, START_LIMIT_MS).catch((error) => {
    child.kill("SIGKILL");
    throw error;
  });

  const url = output.map((line) => /"url":"([^"]+)"/.exec(line)?.[1]).find(Boolean);
  const request = (path, init = {}) =>
    fetch(url + path, {
      ...init,
      // A kept connection can be closed by the server just as it is used again.
      headers: { authorization: `Bearer ${ADMIN_TOKEN}`, connection: "close", ...init.headers },
    });

  return {
    url,
    webhookUrl: `${url}/api/github/webhooks`,
    pid: child.pid,
    output,
    request,
    api: async (path) => (await request(path)).json(),

    /** Resolves with the exit code. */
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

/** Polls until `look` gives something truthy, and returns that. The limit only catches hangs. */
export async function until(what, look, limitMs = 90_000) {
  const deadline = Date.now() + limitMs;

  for (;;) {
    const found = await look();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(50);
  }
}
