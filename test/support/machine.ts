import { execFileSync } from "node:child_process";
import { test } from "vitest";

function succeeds(command, args) {
  try {
    execFileSync(command, args, { stdio: "ignore" });
    return true;
  } catch {
    return false;
  }
}

export const hasBubblewrap = succeeds("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]);
export const hasUv = succeeds("uv", ["--version"]);

/** The best sandbox that this machine has, for tests that are about something else. */
export const sandboxKind = hasBubblewrap ? "bubblewrap" : "none";

/** `test`, or a skip that says what is missing. With FORGE_TEST_SKIP_NOTHING, a failure instead. */
export function testNeeding(what, available) {
  if (available) return test;

  return (name) =>
    test(name, (context) => {
      if (process.env.FORGE_TEST_SKIP_NOTHING) throw new Error(`This test needs ${what}.`);
      context.skip(`needs ${what}`);
    });
}

export const sandboxTest = testNeeding("bubblewrap", hasBubblewrap);
