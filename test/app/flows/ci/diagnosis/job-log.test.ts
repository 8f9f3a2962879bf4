import { expect, test } from "vitest";
import { readJobLog } from "../../../../../src/app/flows/ci/diagnosis/job-log.js";
import { actionsLog } from "../../../../support/github/ci/runner.js";
import { redact, SECRET, stepOf, tap } from "./fixtures.js";

const TYPE_ERROR = "src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.";

test("the failing step has its command, and no timestamps, colours or clean-up", async () => {
  const log = actionsLog({ command: "cd app\nnpx tsc", output: `\x1b[31m${TYPE_ERROR}\x1b[0m` });
  const step = await readJobLog(log.replaceAll("\n", "\r\n").match(/.{1,7}/gs), redact);

  expect(step).toMatchObject({
    title: "Run cd app",
    script: { command: "cd app\nnpx tsc" },
    exitCode: 1,
    excerpt: `${TYPE_ERROR}\n##[error]Process completed with exit code 1.`,
    locations: [expect.stringMatching(/^src\/a.ts:3: .*not assignable/)],
  });
});

test("an error in the middle of 50 MB is kept, with a note that the log was cut", async () => {
  const [start, end] = actionsLog({ command: "make", output: "MIDDLE" }).split(/^.*MIDDLE\n/m);
  const noise = `2030-01-01T00:00:00.0000000Z compiling ${"module ".repeat(66)}\n`.repeat(100);

  function* log() {
    yield start;
    for (let size = 0; size < 25e6; size += noise.length) yield noise;
    yield `the line before\n${TYPE_ERROR}\nthe line after\n`;
    for (let size = 0; size < 25e6; size += noise.length) yield noise;
    yield end;
  }
  const { excerpt } = await readJobLog(log(), redact);

  expect(excerpt).toContain(`the line before\n${TYPE_ERROR}\nthe line after`);
  expect(excerpt.match(/log cut: [\d,]{6} lines omitted/g)).toHaveLength(2);
  expect(excerpt.length).toBeLessThan(25_000);
});

test("of endless errors the first and the last are kept, and an endless line is cut", async () => {
  const errors = Array.from({ length: 5000 }, (_, index) => `error: no symbol s${index}`);
  const step = await stepOf([...errors, "x".repeat(1e6)].join("\n"));

  expect(step.excerpt).toMatch(/symbol s0\n.*log cut.*symbol s4999\n…\n/s);
  expect(step.excerpt.length).toBeLessThan(12_000);
  expect(step.fingerprint.errors.length).toBeLessThan(400);
});

test("a step that was allowed to fail is not taken for the one that failed the job", async () => {
  const log = [
    actionsLog({ command: "lint", output: "error: allowed" }),
    actionsLog({ command: "check", output: tap("adds") }),
    actionsLog({ command: "upload", output: "error: nothing to upload" }),
  ];
  const { fingerprint, script } = await readJobLog(log, redact, "Run check");

  expect(script.command).toBe("check");
  expect(fingerprint.tests).toEqual(["adds"]);
});

test("a group that a script prints is output, and not a step", async () => {
  const step = await stepOf(`##[group]Run the tests\n${tap("adds")}\n##[endgroup]`);

  expect(step).toMatchObject({ script: { command: "npm test" }, fingerprint: { tests: ["adds"] } });
});

test("secrets are hidden everywhere, also where a cut would split one", async () => {
  const body = Array.from({ length: 30 }, () => "QUJD".repeat(16));
  const key = ["-----BEGIN RSA PRIVATE KEY-----", ...body, "-----END RSA PRIVATE KEY-----"];
  const output = [...key, `error: ${SECRET}`, tap(SECRET), `${"a ".repeat(980)}${SECRET}`];
  const text = JSON.stringify(await stepOf(output.join("\n"), `deploy ${SECRET}`));

  expect(text).toContain("error: [redacted]");
  expect(text).not.toMatch(/a-known|QUJD/);
});

test.each([
  ["a lost runner", "##[error]The runner has received a shutdown signal."],
  ["a full disk", "Error: ENOSPC: no space left on device, write"],
  ["a missing secret", "##[error]Input required and not supplied: api-token"],
  ["a missing secret", "Error: NPM_TOKEN is not set"],
  ["a registry or network outage", "npm error code ETIMEDOUT"],
  ["a registry or network outage", "fatal: unable to access: Could not resolve host: example.com"],
  [undefined, "npm error code E404"],
  [undefined, `# 503 Service Unavailable\n${tap("retries")}`],
  [undefined, `npm error network retrying\n${TYPE_ERROR}`],
  [undefined, `Could not resolve host, retrying\n${"built\n".repeat(50)}error: too large`],
])("the outside cause is %s (log %#)", async (cause, output) => {
  expect((await stepOf(output)).infrastructure).toBe(cause);
});
