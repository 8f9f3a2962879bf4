// What keeps a run short, and each of its steps small.
import { expect, test } from "vitest";
import { BUILT_IN_TOOLS } from "../../src/agent/tools/registry.js";
import { isReady } from "../../src/domain/outcome.js";
import { listedMemory } from "../../src/memory/listed.js";
import { runLocal } from "../support/local-run.js";
import { createMapper } from "../support/mapper.js";
import {
  commit,
  done,
  editFix,
  planFix,
  project,
  shell,
  together,
  write,
} from "../support/project.js";
import { call } from "../support/scripted-model.js";

const patch = (old_text, new_text, more = {}) =>
  call("apply_patch", { path: "src/add.js", old_text, new_text, ...more });
const commitAndFinish = (summary) =>
  together(
    call("plan_commit", { message: "Make add() add" }),
    call("commit_changes", { accept_risks: "They are intended.", summary }),
  );

test("the first request on five files is under 7,000 characters, and offers every tool", async ({
  annotate,
}) => {
  const files = project({ "README.md": "# Sums\n" });
  const context = { mapper: createMapper(), memory: listedMemory([]) };
  const [{ body, tools }] = (await runLocal({ files, context, script: [done] })).requests;

  const size = JSON.stringify(body.tools).length + JSON.stringify(body.messages).length;
  await annotate(`${size} characters`);
  expect(Object.keys(files)).toHaveLength(5);
  expect(size).toBeLessThan(7000);

  // These need feedback, a skill or GitHub.
  const absent = BUILT_IN_TOOLS.map(({ name }) => name).filter((name) => !tools.includes(name));
  expect(["respond_to_feedback", "load_skill", "read_issue"]).toEqual(
    expect.arrayContaining(absent),
  );
});

test("a commit with a summary finishes the run, and the summary is its account", async () => {
  const redToGreen = together(shell("false"), editFix, shell("true"));
  const run = await runLocal({
    script: [together(planFix, redToGreen, commitAndFinish("It adds."))],
  });

  expect(run.requests).toHaveLength(1);
  expect(run.outcome.account).toBe("It adds.");
  expect(isReady(run.outcome)).toBe(true);
});

const lesson = {
  kind: "convention",
  text: "Name the sum.",
  paths: ["src/**"],
  author: "a",
  date: "2026-01-01",
};

test.each([
  ["a lesson", { context: { memory: listedMemory([lesson]) } }],
  ["a folder's instructions", { files: project({ "src/AGENTS.md": lesson.text }) }],
])("a summary does not finish before the model has read %s for its files", async (_, options) => {
  const script = [together(planFix, editFix, commitAndFinish("It adds.")), done];
  const { requests, outcome } = await runLocal({ ...options, script });

  const told = requests.map(({ body }) => JSON.stringify(body).includes(lesson.text));
  expect(told).toEqual([false, true]);
  expect(outcome.account).toBe(`It adds.\n\n${done.text}`);
});

test("a summary does not finish past a failed command, or past the gate", async () => {
  const run = await runLocal({
    script: [
      together(planFix, editFix, shell("false"), commitAndFinish("Too early.")),
      together(patch("a + b", "a * b"), commitAndFinish("It multiplies.")),
      together(patch("a * b", "b + a"), commit()),
      done,
    ],
  });

  expect(run.requests).toHaveLength(4);
  expect(run.results("commit_changes").map(({ errorType }) => errorType)).toEqual([
    "not_run",
    undefined,
    undefined,
  ]);
  expect(run.eventsOf("gate_refused").map(({ reason }) => reason)).toEqual(["checks"]);
  expect(run.requests[2].last).toContain("zero.test.js");
  expect(run.outcome.account).not.toContain("Too early.");
  expect(isReady(run.outcome)).toBe(true);
});

test("a command that times out holds back a commit that would finish", async () => {
  const hang = call("run_command", { command: "sleep 600", timeout_seconds: 1 });
  const run = await runLocal({
    script: [together(planFix, shell("true"), hang, commitAndFinish("Too early.")), done],
  });

  expect(run.results("commit_changes")[0].errorType).toBe("not_run");
});

test("after an edit that misses, the rest of the reply only reads", async () => {
  const rest = together(write("new.js", "1"), shell("true"), commit(), call("git_diff"));
  const run = await runLocal({ script: [together(planFix, patch("a / b", "a + b"), rest), done] });

  const kinds = run.results().map(({ errorType, status }) => errorType ?? status);
  expect(kinds).toEqual(["success", "no_match", ...Array(4).fill("not_run"), "success"]);
  expect(run.outcome.ending.kind).toBe("unchanged");
});

test("replace_all changes every place, and keeps each line's ending", async () => {
  const files = project({ "src/add.js": "// old old\r\n// kept\n// old\r\n" });
  const edits = together(
    patch("old", "older $&", { replace_all: true }),
    shell("cat -v src/add.js"),
  );
  const run = await runLocal({
    files,
    script: [together(planFix, edits, call("revert_changes")), done],
  });

  expect(run.results("apply_patch")[0].text).toContain("3 places");
  expect(run.results("run_command")[0].text).toBe(
    "Exit code 0\n// older $& older $&^M\n// kept\n// older $&^M",
  );
});

test("a function is read by its name, with its comment and without its neighbours", async () => {
  const source = [
    ...["class Cart {", "  // With tax.", "  total() {", "    return 1;", "  }", ""],
    ...["  // Empties it.", "  clear() {}", "}", "function total() {}"],
  ];
  const read = (path, symbol) => call("read_file", { path, symbol });
  const run = await runLocal({
    files: project({ "src/cart.js": source.join("\n") }),
    context: { mapper: createMapper() },
    script: [
      together(read(".", "Cart.total"), read("src/cart.js", "total"), read("test", "total")),
      done,
    ],
  });

  const [method, both, none] = run.results();
  expect(method.text).toBe(
    "src/cart.js\n2\t  // With tax.\n3\t  total() {\n4\t    return 1;\n5\t  }",
  );
  expect(both.text).toBe(`${method.text}\n\nsrc/cart.js\n10\tfunction total() {}`);
  expect(none.errorType).toBe("not_found");
});
