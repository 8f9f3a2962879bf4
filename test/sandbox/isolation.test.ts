import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, vi } from "vitest";
import { writeFiles } from "../support/git.js";
import { sandboxTest, testNeeding } from "../support/machine.js";
import { tempDir } from "../support/temp.js";
import { openSandbox, startServer } from "./fixtures.js";

const EVENTUALLY = { timeout: 60_000 };

afterEach(() => vi.unstubAllEnvs());

function isRunning(name) {
  return fs.readdirSync("/proc").some((pid) => {
    try {
      return fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").startsWith(`${name}\0`);
    } catch {
      return false;
    }
  });
}

/** Starts a command whose grandchild, in a session of its own, runs until `stop` exists. */
async function startGrandchild(overrides, kind = "bubblewrap", wrapper = "setsid") {
  const { run, dir } = await openSandbox(kind);
  const name = `grandchild-${randomUUID()}`;
  const script = `(${wrapper} bash -c 'exec -a ${name} sleep 300' >/dev/null 2>&1 &)
    until test -e stop; do sleep 0.02; done`;

  const result = run(script, overrides);
  await expect.poll(() => isRunning(name), EVENTUALLY).toBe(true);
  return { name, result, stop: () => fs.writeFileSync(join(dir, "stop"), "") };
}

sandboxTest("a file outside the mounts is invisible", async () => {
  const { run, mount } = await openSandbox("bubblewrap");
  const other = tempDir();
  writeFiles(other, { "key.pem": "dummy-secret" });

  const hidden = await run(`cat ${other}/key.pem`);
  const shown = await run("cat /other/key.pem", {
    mounts: [mount, { source: other, target: "/other", writable: false }],
  });

  expect(hidden.output).toContain("No such file");
  expect(shown.output).toBe("dummy-secret");
});

sandboxTest("Forge's environment is in no process inside, not even the first", async () => {
  vi.stubEnv("FORGE_DUMMY_SECRET", "dummy-value");
  const { run } = await openSandbox("bubblewrap");
  const { output } = await run("cat /proc/1/environ /proc/[0-9]*/environ; cat /proc/1/comm");

  expect(output).toContain("CI=true");
  expect(output).toMatch(/bwrap\n$/);
  expect(output).not.toContain("dummy-value");
});

sandboxTest("a descriptor that Forge inherited stays outside", () => {
  const dir = tempDir();
  writeFiles(dir, { secret: "dummy-secret" });
  const program = `
    const { createSandbox } = await import("./src/project/machine.ts");
    const sandbox = await createSandbox({ kind: "bubblewrap" });
    const request = { script: "cat <&200", mounts: [], cwd: "/", timeoutMs: 100000 };
    console.log((await sandbox.run(request)).output);`;
  const start = 'exec "$1" --import tsx --input-type=module -e "$2" 200<"$3"';

  const output = execFileSync("bash", [
    "-c",
    start,
    "-",
    process.execPath,
    program,
    `${dir}/secret`,
  ]);
  expect(output.toString()).toContain("Bad file descriptor");
});

sandboxTest("only writable mounts and temporary directories can be written", async () => {
  const { run, mount } = await openSandbox("bubblewrap");
  const mounts = [mount, { source: tempDir(), target: "/read-only", writable: false }];
  const args = ["/", "/usr", "/etc/hosts", "/dev", "/proc/sys/kernel/core_pattern", "/read-only"];
  const writable = ["/workspace", "/tmp", "/dev/shm"];

  const { output } = await run('for path; do test -w "$path" && echo "$path"; done', {
    mounts,
    args: [...args, ...writable],
  });
  expect(output.trim().split("\n")).toEqual(writable);
});

sandboxTest("a command has resource limits and no capabilities", async () => {
  const { run } = await openSandbox("bubblewrap");
  const { output } = await run("ulimit -Hd; ulimit -Hc; grep CapEff /proc/self/status");

  expect(output).toMatch(/^4194304\n0\nCapEff:\s0+\n$/);
});

sandboxTest("the host's loopback is unreachable, and the sandbox's own works", async () => {
  const { port, requests, listed } = await startServer();
  const { run } = await openSandbox("bubblewrap", { hosts: [listed], env: {} });
  const program = `
    const get = () => fetch("http://localhost:${port}").then((r) => r.text(), (e) => e.cause.code);
    console.log(await get());
    (await import("node:http")).createServer((_, r) => r.end("own")).listen(${port}, "127.0.0.1").unref();
    console.log(await get());`;

  const { output } = await run('node --input-type=module -e "$1"', { args: [program] });
  expect(output).toBe("ECONNREFUSED\nown\n");
  expect(requests).toEqual([]);
});

sandboxTest("a timeout ends a setsid grandchild", async () => {
  // Only the deadline's timer is held back, so that the grandchild is known to be up before it.
  const timers = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => timers.mockRestore());
  const { name, result } = await startGrandchild({ timeoutMs: 99_999 });

  const [expire] = timers.mock.calls.find(([, delay]) => delay === 99_999);
  expire();

  expect((await result).ending).toBe("timed_out");
  expect(isRunning(name)).toBe(false);
});

sandboxTest("an abort ends a setsid grandchild", async () => {
  const controller = new AbortController();
  const { name, result } = await startGrandchild({ signal: controller.signal });
  controller.abort();

  expect((await result).ending).toBe("aborted");
  expect(isRunning(name)).toBe(false);
});

sandboxTest("a normal exit ends a setsid grandchild", async () => {
  const { name, result, stop } = await startGrandchild({});
  stop();

  expect((await result).exitCode).toBe(0);
  expect(isRunning(name)).toBe(false);
});

testNeeding("Linux", process.platform === "linux")(
  "with no sandbox, an exit ends the command's process group",
  async () => {
    const { name, result, stop } = await startGrandchild({}, "none", "");
    stop();

    expect((await result).exitCode).toBe(0);
    await expect.poll(() => isRunning(name), EVENTUALLY).toBe(false);
  },
);

sandboxTest("a Node in a home directory is mounted without the rest, or its npmrc", async () => {
  const home = tempDir();
  const npm = "lib/node_modules/npm";
  writeFiles(home, {
    ".npmrc": "dummy-token",
    "lib/notes.txt": "dummy-token",
    "bin/node": "#!/bin/bash\necho own node",
    [`${npm}/bin/npm-cli.js`]: "#!/bin/bash\necho own npm",
    [`${npm}/npmrc`]: "_authToken=dummy-token",
  });
  for (const path of ["bin/node", `${npm}/bin/npm-cli.js`]) fs.chmodSync(join(home, path), 0o755);

  const { execPath } = process;
  process.execPath = join(home, "bin/node");
  onTestFinished(() => {
    process.execPath = execPath;
  });

  const { run } = await openSandbox("bubblewrap");
  const script = `node; npm; cat /opt/node/${npm}/npmrc; grep -r dummy-token /opt; ls ${home}`;

  expect((await run(script)).output).toMatch(/^own node\nown npm\nls: .*No such file[^\n]*\n$/);
});
