import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";

const MODULE = pathToFileURL(join(dirname(process.env.FORGE_TEST_BIN), "../server/stop-signal.js"));

/** A process that is signalled while execa has a child, and then goes on with `afterwards`. */
function signalled(name, afterwards) {
  const script = `
    import { once } from "node:events";
    import { setTimeout as sleep } from "node:timers/promises";
    import { execa } from "execa";
    import { stopSignal } from ${JSON.stringify(MODULE)};

    const stopped = once(stopSignal(), "abort");
    const child = execa("cat");
    const signal = () => process.kill(process.pid, "${name}");

    signal();
    await stopped;
    ${afterwards}
    child.stdin.end();
    await child;
    console.log("ended in order");`;

  return execa(process.execPath, ["--input-type=module", "-e", script], { reject: false });
}

test.each(["SIGTERM", "SIGINT"])(
  "%s lets the work end in order while a program runs",
  async (name) => {
    expect(await signalled(name, "")).toMatchObject({ exitCode: 0, stdout: "ended in order" });
  },
);

test("a Ctrl-C that a wrapper passes on once more counts as one", async () => {
  const echo = "performance.now = () => 0; signal();";
  expect(await signalled("SIGINT", echo)).toMatchObject({ exitCode: 0, stdout: "ended in order" });
});

test("a later Ctrl-C ends the process", async () => {
  const again = "await sleep(1100); signal(); await child;";
  expect(await signalled("SIGINT", again)).toMatchObject({ signal: "SIGINT", stdout: "" });
});
