import { expect, test } from "vitest";
import { decide } from "../../../../../src/app/flows/ci/diagnosis/decide.js";
import { evidenceOf } from "../../../../../src/app/flows/ci/diagnosis/evidence.js";
import { readJobLog } from "../../../../../src/app/flows/ci/diagnosis/job-log.js";
import { holdNotice } from "../../../../../src/app/flows/ci/report.js";
import { failure, redact, stepOf, tap } from "./fixtures.js";

const JOB = { id: "1", source: "CI", name: "job", state: "failed", output: "" };
const notes = (message, path = ".github") => (message ? [{ path, line: 1, message }] : []);
const unstarted = (message) =>
  evidenceOf(JOB, undefined, notes(message), redact, { stepless: true });
const script = async (command, besideOthers = true) =>
  evidenceOf(JOB, await stepOf("", command), [], redact, { besideOthers });

const UNPAID = "The job was not started because recent account payments have failed.";

test.each([
  [UNPAID, "billing"],
  ["The job was not started because an Actions budget is preventing further use.", "billing"],
  ['Branch "x" is not allowed to deploy to production.', "permission"],
  ["Words that nobody has seen yet.", "not_started"],
  ["", "not_started"],
  ["The job was not acquired by Runner of type hosted", undefined],
])("a job with no steps and the note %j is held for %s", (message, hold) => {
  expect(unstarted(message).hold).toBe(hold);
});

test.each([
  ["Authorization required to deploy.", "permission"],
  ["Git author ann must have access to the project", "permission"],
  ["Waiting for a maintainer's approval", "permission"],
  ["This organisation is out of credits", "billing"],
  ["Deployment has failed", undefined],
  [tap("warns at the spending limit"), undefined],
])("another service's %j is held for %s", async (output, hold) => {
  expect((await failure(output, { attempt: 0 })).hold).toBe(hold);
});

test("a step's own words, and a note on a file, hold nothing", async () => {
  const words = "Error: spending limit reached";

  expect(evidenceOf(JOB, await stepOf(words), notes(words), redact).hold).toBeUndefined();
  expect(evidenceOf(JOB, undefined, notes(words, "src/a.js"), redact).hold).toBeUndefined();
});

test.each([
  "exit 1",
  'echo "A job failed; see above" && exit 1',
  'if [[ "failure" != "success" || "success" != "success" ]]; then\n  echo no\n  exit 1\nfi',
  'test "cancelled" = success',
  `echo '{"a":{"result":"failure"}}' | jq -e 'all(.result == "success")'`,
  `# All must pass\njq --exit-status 'all(.result == "success")' <<< '{\n"a": 1\n}'`,
  'for r in failure success; do [ "$r" = success ] || exit 1; done',
])("the script %j only reports on others", async (command) => {
  expect((await script(command)).hold).toBe("summary");
});

test.each([
  "npm test || exit 1",
  "test -f CHANGELOG.md",
  'test -z "$(gofmt -l .)"',
  "if grep -r debugger src; then exit 1; fi",
  "CI=1 ./check",
  '"$PYTHON" check.py',
  "jq . package.json",
  "echo y | ./check",
])("the script %j is about the code", async (command) => {
  expect((await script(command)).hold).toBeUndefined();
});

test("an action that gathers results is a summary, and a lone `exit 1` is none", async () => {
  const log = "##[group]Run re-actors/alls-green@release/v1\n##[endgroup]\n##[error]No.\n";
  const step = await readJobLog([log], redact, "Decide");

  expect(evidenceOf(JOB, step, [], redact).hold).toBe("summary");
  expect((await script("exit 1", false)).hold).toBeUndefined();
});

test("what is held is never repaired, and hides no other failure", async () => {
  const [unpaid, summary, real] = [
    unstarted(UNPAID),
    await script("exit 1"),
    await failure(tap("a")),
  ];
  const situation = {
    onBase: [],
    flakes: [],
    repaired: [],
    repairs: 0,
    maxRepairs: 3,
    asked: "no",
  };
  const on = (failures, more) => decide({ ...situation, failures, ...more });

  expect(on([unpaid, summary], { onBase: [unpaid] }).action).toBe("leave_to_person");
  expect(on([unpaid, summary], { asked: "again" }).action).toBe("leave_to_person");
  expect(on([unpaid, summary, real])).toMatchObject({ action: "repair", failures: [real] });
  expect(on([summary, real], { onBase: [real] }).action).toBe("blame_base");
  expect(on([summary], { asked: "again" }).action).toBe("repair");

  expect(holdNotice("abc", [unpaid, summary])).toMatch(/billing\. An owner must.*re-run it\.$/);
  expect(holdNotice("abc", [summary])).toContain("only reports on other jobs");
  expect(holdNotice("abc", [summary, real])).toBe("");
});

test.each([
  "  1 failing",
  "3 examples, 1 failure",
  "Tests: 4, Assertions: 9, Failures: 1.",
  "AssertionError: expected a retry",
  "FAIL retries the upload",
])("after %j, words of an outage are the test's own", async (line) => {
  const output = `${line}\nError: 503 Service Unavailable`;
  const echoed = notes("Error: no space left on device");

  expect(evidenceOf(JOB, await stepOf(output), echoed, redact).infrastructure).toBeUndefined();
  expect((await failure(output, { attempt: 0 })).infrastructure).toBeUndefined();
});

test("a download's failed attempt is an outage, but a time limit is none", async () => {
  const step = await stepOf("Attempt 1 failed\nError: 503 Service Unavailable");

  expect(evidenceOf(JOB, step, [], redact).infrastructure).toBeDefined();
  expect(evidenceOf({ ...JOB, timedOut: true }, step, [], redact).infrastructure).toBeUndefined();
});
