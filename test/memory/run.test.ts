import { expect, test } from "vitest";
import { localTask } from "../../src/app/intake/issue.js";
import { listedMemory } from "../../src/memory/listed.js";
import { runLocal } from "../support/local-run.js";
import { createMapper } from "../support/mapper.js";
import { commit, done, editFix, planFix, project, together, write } from "../support/project.js";
import { call } from "../support/scripted-model.js";

const lesson = (text, paths, more = {}) => ({
  kind: "convention",
  text,
  paths,
  author: "maintainer",
  date: "2026-01-01",
  ...more,
});
const memory = listedMemory([
  lesson("Never print.", ["src/**"], {
    url: "https://example.com/r1",
    forbid: { pattern: "console\\.log", objected: "console.log(1)", replacement: [] },
  }),
  lesson("One assertion a file.", ["test/**"]),
  lesson("Deploy on Mondays.", ["ops/**"]),
  lesson("What subtracts must say so.", ["docs/**"]),
]);
const printing = write("src/add.js", "console.log(1);\nexports.add = (a, b) => a + b;\n");
const ids = (lessons) => lessons.map(({ id }) => id).sort();

test("a lesson for a file that only the map points at is in the first message", async () => {
  const { requests } = await runLocal({
    context: { memory, mapper: createMapper() },
    script: [done],
  });

  expect(requests[0].messages[0].text).toContain("Never print.");
  expect(requests[0].messages[0].text).not.toContain("Deploy on Mondays.");
});

test("lessons arrive by the task's words, the plan's paths and a search, and only a person waives one", async () => {
  const asked = await runLocal({
    context: { memory },
    script: [
      together(planFix, editFix, printing, commit()),
      call("read_codebase_memory", { query: "deployment" }),
      call("request_human_review", { stage: "diff", summary: "A small thing." }),
    ],
  });

  const briefing = asked.requests[0].messages[0].text;
  expect(briefing).toContain("What subtracts must say so.");
  expect(briefing).not.toContain("Never print.");
  expect(asked.results("plan_edits")[0].text).toContain("L1 (src/**): Never print.");
  expect(asked.results("read_codebase_memory")[0].text).toBe("- L3 (ops/**): Deploy on Mondays.");

  const [{ text }] = asked.results("plan_commit");
  expect(text).toContain("line 1, breaks lesson L1 from maintainer (https://example.com/r1)");
  expect(text).toContain("against these lessons:\n- L2 (test/**): One assertion a file.");
  expect(asked.results("commit_changes")[0].status).toBe("error");
  expect(asked.outcome.ending.request.summary).toMatch(/^Approving this diff waives .*\n- L1/);

  const other = write("src/add.js", "console.log(2);\nexports.add = (a, b) => a + b;\n");
  const { outcome, results } = await asked.resume({
    context: { memory },
    say: { kind: "approve" },
    script: [together(other, commit()), together(printing, commit()), done],
  });

  expect(results("commit_changes").map(({ status }) => status)).toEqual([
    "error",
    "error",
    "success",
  ]);
  expect(ids(outcome.lessons.recalled)).toEqual(["L1", "L2", "L3", "L4"]);
  expect(ids(outcome.lessons.waived)).toEqual(["L1"]);
});

test("a salvaged draft leaves out the file that breaks a lesson", async () => {
  const run = await runLocal({
    files: project({}, "budget: { steps: 1 }"),
    context: { memory },
    script: [together(planFix, editFix, printing)],
  });

  expect(run.changedPaths).toEqual(["test/add.test.js"]);
  expect(run.outcome.notes.join()).toContain("breaks lesson L1");
  expect(ids(run.outcome.lessons.caught)).toEqual(["L1"]);
});

test("the agent's pattern needs a source that was addressed, and its proposal blocks nothing", async () => {
  const item = {
    id: "F1",
    source: "thread",
    author: "a",
    summary: "",
    text: "",
    path: "src/add.js",
  };
  const hunk = "@@ -0,0 +1 @@\n+exports.add = (a, b) => a - b;";
  const propose = (more) =>
    call("remember_codebase", { summary: "Never subtract.", forbid: "a - b", ...more });

  const run = await runLocal({
    task: { ...localTask("Mend it"), feedback: [{ ...item, hunk, url: "https://example.com/r2" }] },
    context: { memory },
    script: [
      together(propose({}), propose({ source: "F1" }), planFix, editFix, propose({ source: "F1" })),
      together(write("src/sub.js", "exports.sub = (a, b) => a - b;\n"), commit()),
      call("request_human_review", { stage: "question", summary: "Enough?" }),
    ],
  });

  const [unsourced, early, accepted] = run.results("remember_codebase");
  expect(unsourced.text).toContain("forbid needs a source");
  expect(early.text).toContain("matches no line");
  expect(accepted.text).toContain("candidate");
  expect(run.changedPaths).toContain("src/sub.js");
  expect(run.outcome.lessons.proposed).toMatchObject([
    { author: "Forge", url: "https://example.com/r2", forbid: { pattern: "a - b" } },
  ]);
});

const many = (amount, paths) =>
  Array.from({ length: amount }, (_, index) => lesson(`Rule ${index} ${"x".repeat(100)}.`, paths));

test("review_changes shows the lessons that did not fit beside the plan", async () => {
  const run = await runLocal({
    context: { memory: listedMemory(many(70, ["test/**"])) },
    script: [
      together(planFix, editFix, call("review_changes", {})),
      call("request_human_review", { stage: "question", summary: "Enough?" }),
    ],
  });

  expect(run.results("plan_edits")[0].text).not.toContain("Rule 69 ");
  expect(run.results("review_changes")[0].text).toContain("Rule 69 ");
  expect(run.outcome.lessons.recalled).toHaveLength(70);
});

test("plan_commit puts first the lesson that shares words with the added lines", async () => {
  const lessons = [...many(70, ["src/**"]), lesson("Avoid parseFloat.", ["src/**"])];
  const parsing = write("src/add.js", "exports.add = (a, b) => parseFloat(a) + b;\n");
  const run = await runLocal({
    context: { memory: listedMemory(lessons) },
    script: [together(planFix, editFix, parsing, commit()), done],
  });

  expect(run.results("plan_edits")[0].text).not.toContain("parseFloat");
  expect(run.results("plan_commit")[0].text).toContain(
    "lessons:\n- L71 (src/**): Avoid parseFloat.",
  );
});
