import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, vi } from "vitest";
import { tempDir } from "../support/temp.js";
import { KINDS, openSandbox } from "./fixtures.js";

afterEach(() => vi.unstubAllEnvs());

describe.each(KINDS)("a command in the sandbox $kind", ({ kind, it }) => {
  it("gives its exit code, and both streams in the order written", async () => {
    const { run } = await openSandbox(kind);
    const result = await run(
      "echo a; echo b >&2; echo c > /dev/stderr; printf '\\033[1md'; exit 3",
    );

    expect(result).toMatchObject({ ending: "exited", exitCode: 3, output: "a\nb\nc\n\x1b[1md" });
  });

  it("reports death by a signal as a shell does", async () => {
    const { run } = await openSandbox(kind);

    expect(await run("kill -TERM $$")).toMatchObject({ ending: "exited", exitCode: 143 });
  });

  it("takes its arguments as text, and writes to its mount", async () => {
    const { run, dir } = await openSandbox(kind);
    await run(`printf '[%s]' "$@" > out`, { args: ["$(echo x)", "", "--bind a\nb"] });

    expect(readFileSync(join(dir, "out"), "utf8")).toBe("[$(echo x)][][--bind a\nb]");
  });

  it("has the requested environment and Forge's Node, and nothing of Forge's own", async () => {
    vi.stubEnv("FORGE_DUMMY_SECRET", "dummy-value");
    const { run } = await openSandbox(kind);
    const { output } = await run("env; node --version", { env: { GIVEN: "a b" } });

    expect(output.split("\n")).toEqual(
      expect.arrayContaining(["GIVEN=a b", "CI=true", "TERM=dumb", process.version]),
    );
    expect(output).not.toContain("NO_COLOR");
    expect(output).not.toContain("dummy-value");
  });

  it("has a new home each time, unless one is mounted at /tmp", async () => {
    const { run, mount } = await openSandbox(kind);
    const home = { source: tempDir(), target: "/tmp", writable: true };

    expect((await run("touch ~/a")).exitCode).toBe(0);
    expect((await run("test -e ~/a")).exitCode).toBe(1);

    await run("touch ~/b", { mounts: [mount, home] });
    expect(existsSync(join(home.source, "b"))).toBe(true);
  });

  it("does not run a .bashrc that an earlier command left", async () => {
    const { run, dir, sandbox, mount } = await openSandbox(kind);
    writeFileSync(join(dir, ".bashrc"), "echo planted");
    const env = { HOME: sandbox.locate(mount), SHLVL: "0" };

    expect((await run("cat", { env, input: Buffer.from("in") })).output).toBe("in");
  });

  it("passes bytes in and out unchanged, apart from its errors", async () => {
    const { run } = await openSandbox(kind);
    const input = Buffer.alloc(3_000_000, Buffer.from([0, 255, 13, 10, 128]));
    const result = await run("cat; echo warning >&2", { input, stdoutLimit: input.length });

    expect(result).toMatchObject({ ending: "exited", output: "warning\n" });
    expect(result.stdout.equals(input)).toBe(true);
  });

  it("need not read its input", async () => {
    const { run } = await openSandbox(kind);

    expect((await run("true", { input: Buffer.alloc(3_000_000) })).exitCode).toBe(0);
  });

  it("is ended when it writes more than the limit", async () => {
    const { run } = await openSandbox(kind);
    const result = await run("yes", { stdoutLimit: 1000 });

    expect(result).toMatchObject({ ending: "too_much_output", exitCode: null });
    expect(result.stdout.length).toBe(1000);
  });

  it("keeps the start and the end of a very long output, and says what is missing", async () => {
    const { run } = await openSandbox(kind);
    const whole = Array.from({ length: 700_000 }, (_, index) => `${index + 1}\n`).join("");
    const kept = 2 ** 20;
    const notice = `\n[${whole.length - 2 * kept} bytes of output are missing here]\n`;

    const { output } = await run("awk 'BEGIN { for (n = 1; n <= 700000; n++) print n }'");
    expect(output === whole.slice(0, kept) + notice + whole.slice(-kept)).toBe(true);
  });

  it("returns when it exits, though a background child holds its output", async () => {
    const { run } = await openSandbox(kind);
    const result = await run("trap '' TERM; sleep 1000 & echo done");

    expect(result).toMatchObject({ ending: "exited", exitCode: 0, output: "done\n" });
  });

  it("is ended by its timeout, and by a signal that was aborted beforehand", async () => {
    const { run } = await openSandbox(kind);
    const timedOut = await run("sleep 1000", { timeoutMs: 50 });
    const aborted = await run("sleep 1000", { signal: AbortSignal.abort() });

    expect(timedOut).toMatchObject({ ending: "timed_out", exitCode: null });
    expect(aborted).toMatchObject({ ending: "aborted", exitCode: null });
  });

  it("throws when it cannot start, but not when it only prints such an error", async () => {
    const { run } = await openSandbox(kind);

    await expect(run("true", { cwd: "/no/such" })).rejects.toThrow(/could not start.*no\/such/);
    await expect(run("echo \0")).rejects.toThrow(/NUL/);
    await expect(run(`#${"x".repeat(3_000_000)}`)).rejects.toThrow(/too long/);
    expect((await run("echo 'bwrap: no' >&2; exit 1")).exitCode).toBe(1);
  });
});
