import { expect, test } from "vitest";
import { decide } from "../../../../../src/app/flows/ci/diagnosis/decide.js";
import { secondsToWait } from "../../../../../src/app/flows/ci/timing.js";
import { failure, tap } from "./fixtures.js";

const DISK = "Error: no space left on device";

function verdict(failures, more = {}) {
  const defaults = { onBase: [], flakes: [], repaired: [], repairs: 0, unasked: 0, maxRepairs: 3 };
  const decision = decide({ ...defaults, asked: "no", failures, ...more });
  const names = decision.failures?.map(({ name }) => name) ?? [];

  return [decision.reason ?? decision.action, ...names].join(" ");
}

test.each([
  ["the same tests, in another order", tap("a", "b"), tap("b", "a"), "blame_base"],
  ["one more test", tap("a", "b"), tap("a"), "repair test"],
  ["another test", tap("a"), tap("b"), "repair test"],
  [
    "the same error, at another place and time",
    "10:01:02 /home/runner/x/a.c:3:1: error: no f (12 ms, 0xab12)",
    "11:30:00 /opt/build/a.c:9:1: error: no f (1.5 s, 0xff00)",
    "blame_base",
  ],
  ["another value", "Error: expected 4, got 5", "Error: expected 4, got 6", "repair test"],
  ["the same last words, and no error line", "too large", "too large", "blame_base"],
  ["other last words", "too large", "too slow", "repair test"],
])("against a base that fails with %s", async (_, here, there, expected) => {
  expect(verdict([await failure(here)], { onBase: [await failure(there)] })).toBe(expected);
});

test("a base excuses only the same check, and only when the errors are known", async () => {
  const vague = await failure("Your tests failed on CircleCI", { attempt: 0 });
  const [test, lint] = [await failure(tap("a")), await failure(tap("a"), { name: "lint" })];

  expect(verdict([vague], { onBase: [vague] })).toBe("repair test");
  expect(verdict([test, lint], { onBase: [test] })).toBe("repair lint");
});

test("an outage is re-run once, where that can be done, and never repaired", async () => {
  expect(verdict([await failure(DISK)])).toBe("rerun test");
  expect(verdict([await failure(DISK, { attempt: 2 })])).toBe("infrastructure test");
  expect(verdict([await failure(DISK, { attempt: 0 })])).toBe("no_rerun test");
  expect(verdict([await failure(DISK), await failure(tap("a"), { name: "b" })])).toBe("repair b");
});

test("a known flake is re-run, unless it comes with more or has failed twice", async () => {
  const flakes = [await failure(tap("a", "b"), { name: "test (18)" })];

  expect(verdict([await failure(tap("a"), { name: "test (20)" })], { flakes })).toMatch(/^rerun/);
  expect(verdict([await failure(tap("a", "c"))], { flakes })).toBe("repair test");
  expect(verdict([await failure(tap("a"), { attempt: 2 })], { flakes })).toBe("repair test");
  expect(verdict([await failure(tap("a"), { name: "e2e" })], { flakes })).toBe("repair e2e");
});

test("repairs stop at the same failure or the limit, and progress earns another", async () => {
  const [both, one] = [await failure(tap("a", "b")), await failure(tap("a"))];

  expect(verdict([both], { repaired: [both], repairs: 1 })).toBe("same_failure test");
  expect(verdict([one], { repaired: [both], repairs: 2 })).toBe("repair test");
  expect(verdict([one], { repaired: [both], repairs: 3 })).toBe("attempts test");
});

test("pushes renew the limit only so often, whoever makes them", async () => {
  const all = [await failure(tap("a"))];

  expect(verdict(all, { unasked: 8 })).toBe("repair test");
  expect(verdict(all, { unasked: 9 })).toBe("unasked test");
  expect(verdict(all, { unasked: 9, asked: "once" })).toBe("repair test");
});

test("asking lifts the limits, and asking again lifts every excuse", async () => {
  const all = [await failure(tap("a"))];

  expect(verdict(all, { repaired: all, repairs: 3, asked: "once" })).toBe("repair test");
  expect(verdict(all, { onBase: all, asked: "once" })).toBe("blame_base");
  expect(verdict(all, { onBase: all, asked: "again" })).toBe("repair test");
});

test.each([
  ["just after an event", 0, 0, false, 10],
  ["part of the way into the quiet", 60, 4, false, 6],
  ["after ten quiet seconds", 60, 10, false, 0],
  ["when the last look found work pending", 60, null, false, 10],
  ["while work is pending", 60, 10, true, 120],
  ["near the end of its patience", 1790, 10, true, 10],
  ["after 30 minutes, whatever is pending", 1800, 0, true, 0],
])("the wait %s", (_, age, quiet, pending, expected) => {
  const now = new Date();
  const ago = (seconds) => (seconds === null ? null : new Date(now - seconds * 1000));

  expect(secondsToWait({ since: ago(age), quietSince: ago(quiet) }, pending, now)).toBe(expected);
});
