import fc from "fast-check";
import { expect, test } from "vitest";
import { spansThatAddUp } from "../../../src/server/dashboard/views/run-words.js";
import { stepLengths, timeSpent } from "../../../src/server/dashboard/views/time-spent.js";

/** Each row is "second type [agent]". A "|" begins the next attempt. */
function momentsOf(...rows) {
  let attempt = 1;

  return rows
    .flatMap((row) => {
      if (row === "|") attempt += 1;
      const [second, type, agent = "main"] = row.split(" ");
      return type ? { at: new Date(second * 1000).toISOString(), attempt, agent, type } : [];
    })
    .map((moment, index) => ({ ...moment, seq: index + 1 }));
}

/** The parts that are not zero, in seconds. */
function secondsOf(end, rows, fields = {}) {
  const moments = momentsOf(...rows);
  const run = { state: "finished", attempt: moments.at(-1)?.attempt, createdAt: new Date(0) };
  const spent = timeSpent({ ...run, ...fields }, moments, new Date(end * 1000));

  return Object.fromEntries(
    Object.entries(spent).flatMap(([name, ms]) => (ms > 0 ? [[name, ms / 1000]] : [])),
  );
}

const START = ["2 run_started", "3 setup_started", "8 setup_finished", "10 model_requested"];

test("set-up lasts until the model is asked, and calls side by side count once", () => {
  const rows = [
    ...START,
    "12 model_retried",
    "14 model_replied",
    "14 tool_started",
    "14 tool_started",
    "19 tool_finished",
    "20 tool_finished",
    "21 verification_started",
    "30 baseline_measured",
    "31 verification_finished",
    "32 work_finished",
  ];
  expect(secondsOf(35, rows)).toEqual({
    queued: 2,
    setup: 8,
    model: 4,
    tools: 6,
    verification: 10,
    other: 5,
  });
});

test("a subagent's replies are the model's time, though the call that began it is open", () => {
  const rows = [
    ...START,
    "11 model_replied",
    "11 tool_started",
    "12 model_requested explorer-1",
    "20 model_replied explorer-1",
    "21 model_requested explorer-1",
    "23 tool_finished",
  ];
  expect(secondsOf(30, rows)).toMatchObject({ model: 11, tools: 2, other: 7 });
});

test("the tester counts only while the run has nothing else to wait for", () => {
  const rows = [
    ...START,
    "10 model_requested tester-abc",
    "11 model_replied",
    "11 tool_started",
    "15 tool_finished",
    "15 verification_started",
    "20 verification_finished",
    "26 model_replied tester-abc",
    "28 tester_finished",
    "31 independent_tests_run",
  ];
  expect(secondsOf(31, rows)).toEqual({
    queued: 2,
    setup: 8,
    model: 7,
    tools: 4,
    verification: 10,
  });
});

test("a wait for a person and a crash are parts of their own, and end what was underway", () => {
  const asks = [...START, "11 model_replied", "11 review_requested"];
  const resumed = ["|", "100 message_received", "100 model_requested", "|", "130 work_finished"];

  expect(secondsOf(131, [...asks, ...resumed])).toMatchObject({
    model: 1,
    waiting: 89,
    paused: 30,
    other: 1,
  });
  expect(secondsOf(50, asks, { state: "waiting" })).toMatchObject({ model: 1, waiting: 39 });
  expect(secondsOf(50, asks)).toMatchObject({ waiting: 39 });
});

test("a live run's last stretch goes to what it is doing", () => {
  expect(secondsOf(7, [], { state: "queued", attempt: 0 })).toEqual({ queued: 7 });
  expect(secondsOf(15, START, { state: "running" })).toMatchObject({ model: 5 });
  expect(secondsOf(15, START, { state: "queued" })).toMatchObject({ paused: 5 });
});

test("a step that a crash cut short has no length", () => {
  const moments = momentsOf(...START, "20 verification_started", "|", "90 verification_finished");
  expect([...stepLengths(moments)]).toEqual([[3, 5000]]);
});

test("the parts add up to the total as they are written", () => {
  const UNITS = { d: 864_000, h: 36_000, min: 600, s: 10 };
  const tenths = (text = "") =>
    [...text.matchAll(/([\d.]+) (\w+)/g)].reduce(
      (sum, [, amount, unit]) => sum + Math.round(amount * UNITS[unit]),
      0,
    );
  const lengths = fc.array(fc.oneof(fc.nat(9000), fc.nat(2e8)), { maxLength: 8 });

  fc.assert(
    fc.property(lengths, (some) => {
      const { total, parts } = spansThatAddUp(some);

      expect(parts.reduce((sum, part) => sum + tenths(part), 0)).toBe(tenths(total));
      for (const [at, ms] of some.entries()) {
        expect(Math.abs(tenths(parts[at]) * 100 - ms)).toBeLessThanOrEqual(1000);
      }
    }),
  );
});
