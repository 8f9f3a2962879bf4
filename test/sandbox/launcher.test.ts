// The launcher is a process of its own, so these use the build.
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { tempDir } from "../support/temp.js";

const bin = pathToFileURL(process.env.FORGE_TEST_BIN);
const built = (path) => import(new URL(`../sandbox/${path}`, bin).href);
const { launch, launchCommand, useLauncher } = await built("launcher.js");
const { commandLine, StartError } = await built("process.js");
useLauncher();

function run(script, { cwd = tempDir(), ...options } = {}) {
  const request = { script, timeoutMs: 60_000, ...options };
  return launchCommand({ argv: commandLine(request), cwd, env: {} }, request);
}

test("another process starts commands and git, and bytes pass both ways", async () => {
  const input = Buffer.from([0, 255, 10]);
  const { stdout, output } = await run("cat; echo $PPID >&2", { input, stdoutLimit: 10 });
  const env = { PATH: process.env.PATH };
  const git = await launch("git", { cwd: "/", args: ["stripspace"], env, input: "a  \n\n" });

  expect(stdout).toEqual(input);
  expect(output).toMatch(/^\d+\n$/);
  expect(Number(output)).not.toBe(process.pid);
  expect(git).toEqual({ exitCode: 0, stdout: Buffer.from("a\n"), stderr: "" });
});

test("all output crosses over as it arrives, beyond what is kept", async () => {
  const chunks = [];
  const { output } = await run("seq 1000000", { onOutput: (chunk) => chunks.push(chunk) });
  const heard = Buffer.concat(chunks).toString().trimEnd().split("\n");

  expect(heard).toHaveLength(1_000_000);
  expect(heard.every((line, at) => line === `${at + 1}`)).toBe(true);
  expect(output).toContain("bytes of output are missing");
});

test("an abort and a failure to start cross over", async () => {
  const stop = new AbortController();
  const sleeping = run("sleep 1000", { signal: stop.signal });
  stop.abort();

  expect(await sleeping).toMatchObject({ ending: "aborted" });
  await expect(run(":", { cwd: "/no/such/folder" })).rejects.toThrow(StartError);
});

test("an abort also ends git", async () => {
  const stop = new AbortController();
  const call = {
    cwd: "/",
    args: ["-c", "alias.wait=!sleep 20", "wait"],
    env: { PATH: process.env.PATH },
  };
  const waiting = launch("git", call, stop.signal);
  stop.abort();

  expect(await waiting).toMatchObject({
    exitCode: undefined,
    stderr: expect.stringMatching(/abort/),
  });
});

test("a launcher that dies fails its calls, and the next call gets a new one", async () => {
  await expect(run("kill -KILL $PPID")).rejects.toThrow("has ended");
  expect(await run("echo back")).toMatchObject({ exitCode: 0, output: "back\n" });
});
