import { expect, test } from "vitest";
import { repairTask } from "../../../../../src/app/flows/ci/diagnosis/task.js";
import { diagnosis } from "../../../../../src/app/flows/ci/report.js";
import { withReproduction } from "../../../../../src/domain/reproduction.js";
import { mergeCriteria } from "../../../../../src/engine/policy/criteria.js";
import { failure, SECRET, tap } from "./fixtures.js";

const pull = { number: 2, title: "Add", headSha: "a".repeat(40) };
const taskFor = (...failures) =>
  repairTask({ pull, ordinal: 1, failures, excused: [], inherited: [], background: [] });

test("a matrix is one criterion, with one piece of evidence for each way in which it fails", async () => {
  const { task } = taskFor(
    await failure(tap("a"), { name: "test (18)" }),
    await failure(tap("a"), { name: "test (20)" }),
    await failure(tap("b"), { name: "test (22)" }),
    await failure("error: tabs", { name: "lint" }),
  );

  expect(task.criteria.map(({ id, text }) => `${id} ${text}`)).toEqual([
    'C1 The CI check "test" passes',
    'C2 The CI check "lint" passes',
  ]);
  expect(task.context.map(({ text }) => text.split("\n")[0])).toEqual([
    "2 jobs fail alike: test (18), test (20)",
    "Check: test (22)",
    "Check: lint",
  ]);
});

test.each([
  ["npm test", { command: "npm test" }],
  ["lint\ntest", { command: "set -e\nlint\ntest" }],
  ["deploy --token ***", { obstacle: "its command holds a secret" }],
  [`deploy ${SECRET}`, { obstacle: "its command holds a secret" }],
  ["echo a >> $GITHUB_ENV", { obstacle: "its command needs the Actions runner" }],
])("the step %j gives %j", async (command, expected) => {
  const [target] = taskFor(await failure("error: no", { command })).repair.targets;

  expect({ command: target.command, obstacle: target.obstacle }).toEqual(expected);
});

test("only a command that reproduced the failure becomes the check, and the model cannot swap it", async () => {
  const { task } = taskFor(await failure(tap("a")));
  const checkAfter = (result) => {
    const record = { command: "npm test", output: "" };
    const { criteria } = withReproduction(task, { criterion: "C1", result, record });
    return mergeCriteria([{ id: "C1", check: "true" }], criteria, []).criteria[0].check;
  };

  expect(checkAfter("reproduced")).toBe("npm test");
  expect(checkAfter("failed_otherwise")).toBe("true");
});

test("a diagnosis keeps a check's name, link and log as text", async () => {
  const hostile = await failure("error: ```\n@team closes #7", {
    name: "` @team",
    url: "https://example.com/) ![x](https://example.com/pixel",
  });
  const stop = { reason: "same_failure", failures: [hostile], inherited: [] };
  const text = diagnosis(pull.headSha, stop, []);

  expect(text).not.toContain("pixel");
  expect(text).toMatch(/`` ` @.?team ``/);
  expect(text).toMatch(/````text\nerror: ```\n.*\n````\n/s);
});
