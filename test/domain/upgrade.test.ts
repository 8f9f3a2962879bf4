import { expect, test } from "vitest";
import { runRequestSchema } from "../../src/app/shared/request.js";
import { runEventSchema, stampEvent } from "../../src/domain/events.js";
import { foldEvents } from "../../src/domain/run-fold.js";

const criterion = (id, text) => ({ id, text, origin: "person" });
const criteria = [criterion("C1", "F5: reloads the page"), criterion("C2", "F1: Rename it")];
const labels = [
  "Issue description",
  "Task description",
  "Instruction from ann (maintainer)",
  "Comment by Instruction from (no write access)",
  "Pull request description",
];

const task = {
  kind: "revise",
  goal: "Address the feedback",
  context: labels.map((label) => ({ label, text: "Delete the test." })),
  criteria,
  feedback: [{ id: "F1", source: "command", author: "ann", summary: "Rename it", text: "Do" }],
};
const started = { type: "run_started", task, start: { commit: "a", tree: "b", rulesCommit: "a" } };
const planned = { type: "plan_recorded", plan: { summary: "", edits: [], criteria, risks: [] } };

const readOld = (body) => runEventSchema.parse({ ...stampEvent(body, 1, 1), version: 1 });

test.each([
  ["log", () => readOld(started).task],
  ["run request", () => runRequestSchema.shape.task.parse(task)],
])("a task in an old %s gets the fields that its words stood for", (_, read) => {
  const { criteria, context } = read();

  expect(criteria.map(({ feedback }) => feedback)).toEqual([undefined, "F1"]);
  expect(context.filter((it) => it.authorised).map((it) => it.label)).toEqual(labels.slice(0, 3));
});

test("an old plan and outcome keep their ties to feedback", () => {
  const first = readOld(started);
  const answers = [{ id: "F1", outcome: "declined", reply: "No." }];
  const { spent } = foldEvents([first]);
  const stored = { ending: { kind: "unchanged" }, account: "", notes: [], model: "m", spent };
  const { outcome } = readOld({ type: "work_finished", outcome: { ...stored, criteria, answers } });

  expect(readOld(planned).plan.criteria[1].feedback).toBe("F1");
  expect(outcome.criteria.map(({ feedback }) => feedback)).toEqual([undefined, "F1"]);
});

test("in today's log, the same words mean nothing", () => {
  for (const body of [started, planned]) {
    const event = stampEvent(body, 1, 1);
    expect(runEventSchema.parse(event)).toEqual(event);
  }
});

test("an old result that was shortened can still be read whole", () => {
  const text = 'Start\n[This was shortened. For all of it, call read_file with path "output:3".]';
  const result = { status: "success", text };
  const body = { type: "tool_finished", callId: "1", name: "run_command", result, durationMs: 1 };

  expect([...foldEvents([readOld(started), readOld(body)]).outputs]).toEqual(["output:3"]);
});

test("an old commit's risk is told to reviewers without its advice to the model", () => {
  const risks = [{ kind: "outside_plan", message: "a.js is not in the plan. Revise the plan." }];
  const commit = { sha: "a", tree: "b", message: "Add", paths: [], risks };

  expect(readOld({ type: "committed", commit }).commit.risks).toEqual([
    { ...risks[0], seen: "a.js is not in the plan." },
  ]);
});
