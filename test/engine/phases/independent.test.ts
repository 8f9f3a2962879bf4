import { expect, test } from "vitest";
import { checkRunReport } from "../../../src/app/report/check-run.js";
import { terminalReport } from "../../../src/app/report/terminal.js";
import { StopRequest } from "../../../src/domain/errors.js";
import { runLocal } from "../../support/local-run.js";
import {
  CHECK,
  commit,
  done,
  editFix,
  FIXED,
  NEW_TEST,
  planFix,
  project,
  shell,
  together,
  write,
} from "../../support/project.js";
import { call } from "../../support/scripted-model.js";

const files = (config = "") => project({}, `proof: { independent: true }\n${config}`);
const expecting = (a, b, sum) =>
  `require("assert").equal(require("../src/add.js").add(${a}, ${b}), ${sum});\n`;

const submit = call("submit_tests", { check: CHECK, summary: "The task asks for sums." });
const threeTests = together(
  // The fixer's test has this path too.
  write("test/add.test.js", expecting(3, 4, 7)),
  write("test/example.test.js", expecting(2, 2, 4)),
  write("test/guard.test.js", expecting(5, 0, 5)),
);
const rightFix = together(planFix, editFix, commit());
const narrowFix = together(
  planFix,
  write("src/add.js", "exports.add = (a, b) => (a === b ? 2 * a : a - b);\n"),
  write("test/add.test.js", NEW_TEST),
  commit(),
);
const never = () => new Promise(() => {});

const isTester = ({ tools }) => tools.includes("submit_tests");

/** The two ask in any order, so each has its own steps. */
function twoScripts({ fixer, tester }) {
  return (request) => {
    const step = (isTester(request) ? tester : fixer)[request.turn];
    return typeof step === "function" ? step(request) : step;
  };
}

const runWith = (scripts, options = {}) =>
  runLocal({ files: files(), script: Array(20).fill(twoScripts(scripts)), ...options });

test("a fix that only fits the example is shown the test that it fails, and mended", async () => {
  const committed = meeting();
  const everyObject = shell(
    "git cat-file --batch-all-objects --batch | grep -ac 'a === b\\|add(5, 0)'",
  );
  const run = await runWith({
    fixer: [
      narrowFix,
      committed.before(done),
      together(
        everyObject,
        shell("git cat-file --batch-all-objects --batch | grep -ac 'add(5, 0)'"),
      ),
      together(write("src/add.js", FIXED), commit("Add any two numbers")),
      done,
    ],
    tester: [
      committed.after(everyObject),
      // Its own solution must not make its tests pass on the base.
      together(threeTests, write("src/add.js", FIXED), submit),
    ],
  });

  const counts = run.results("run_command").map(({ text }) => text.split("\n").at(-1));
  expect(counts, "the other's objects are out of each one's reach").toEqual(["0", "1", "0"]);
  expect(JSON.stringify(run.requests.filter(isTester))).not.toContain("Make add() add");

  const shown = run.eventsOf("user_message").at(-1).text;
  expect(shown).toContain("add.test.js\nIt failed before your change too.");
  expect(shown).not.toMatch(/example|guard/);

  expect(run.outcome.independent).toMatchObject({
    tests: [
      { name: "add.test.js", guard: false },
      { name: "example.test.js", guard: false },
      { name: "guard.test.js", guard: true },
    ],
    spent: { steps: 2 },
  });
  expect(run.outcome.spent.steps).toBe(7);
  expect(run.changedPaths).toEqual(["src/add.js", "test/add.test.js"]);
  expect(String(await run.committed("test/add.test.js"))).toBe(NEW_TEST);

  const { conclusion, summary } = checkRunReport(run.outcome);
  expect(conclusion).toBe("success");
  expect(summary).toContain("3 of 3 independent tests agree.");
});

test("a disputed test heads the report with both sides' words, also after crashes", async () => {
  const committed = meeting();
  let run = await runWith(
    {
      fixer: [narrowFix, committed.before(done), { text: "The task is only about equal numbers." }],
      tester: [threeTests, committed.after(submit)],
    },
    { crashBefore: ({ reply }) => reply?.calls[0]?.name === "submit_tests" },
  );
  run = await run.resume({ crashBefore: ({ reply }) => reply?.text.includes("equal numbers") });
  run = await run.resume();

  expect(run.eventsOf("gate_refused").map(({ reason }) => reason)).toEqual(["disagreement"]);
  expect(run.eventsOf("independent_tests_run")).toHaveLength(1);
  expect(run.outcome.independent.spent.steps).toBe(2);

  const { conclusion, summary } = checkRunReport(run.outcome);
  expect(conclusion).not.toBe("success");
  for (const report of [summary, terminalReport(run.outcome, "branch")]) {
    expect(report.slice(0, 100)).toContain("1 independent test disagrees with this change.");
    expect(report).toMatch(/add\.test\.js.*The task asks for sums.*only about equal numbers/s);
    expect(report).toContain("2 of 3 independent tests agree.");
  }

  const revised = checkRunReport({ ...run.outcome, independent: undefined }, [run.outcome]);
  expect(revised.conclusion).not.toBe("success");
  expect(revised.summary).toContain("Forge has not tested it again.");
});

test.each([
  ["fails", [{ status: 400, body: { error: { message: "No." } } }], "submitted nothing"],
  ["writes no test", [together(write("src/add.js", FIXED), submit)], "wrote no test file"],
  [
    "submits a command that runs no test",
    [together(write("test/data/x", "1"), call("submit_tests", { check: "true" }))],
    "usable result",
  ],
  ["uses up its share", [1, 2, 3, 4].map((n) => shell(`echo ${n}`)), "half of the run's budget"],
])("a tester that %s blocks nothing, and is said", async (_what, tester, words) => {
  const run = await runWith(
    { fixer: [rightFix, done], tester },
    { files: files("budget: { steps: 8 }") },
  );

  const { conclusion, summary } = checkRunReport(run.outcome);
  expect(conclusion).toBe("success");
  expect(summary).toContain("No independent tests.");
  expect(run.outcome.independent.lack).toContain(words);
});

test("the tester is ended when the run waits, and goes on afterwards", async () => {
  const asked = meeting();
  const question = call("request_human_review", { stage: "question", summary: "Which add?" });
  const tester = [threeTests, asked.before(never())];

  const waiting = await runWith({
    fixer: [asked.after(question), rightFix, done],
    tester,
  });
  expect(waiting.outcome.ending.kind).toBe("waiting");

  tester[1] = submit;
  const run = await waiting.resume({ say: { kind: "answer", text: "The only one." } });
  expect(checkRunReport(run.outcome).summary).toContain("3 of 3 independent tests agree.");
});

test("a stop ends a run whose finished fixer waits for the tester", async () => {
  const stop = new AbortController();
  const run = await runWith(
    { fixer: [rightFix, done], tester: [never] },
    {
      context: { signal: stop.signal },
      onEvent: ({ type }) => {
        if (type === "verification_finished") stop.abort(new StopRequest("Stopped."));
      },
    },
  );

  expect(run.outcome.ending).toMatchObject({ kind: "stopped", reason: "requested" });
  expect(run.outcome.independent.lack).toContain("The run ended before");
});

/** Orders the two roles: the step `after` is answered once the step `before` has been asked for. */
function meeting() {
  let reach = (_value) => {};
  const reached = new Promise((resolve) => {
    reach = resolve;
  });

  return {
    before: (step) => () => {
      reach();
      return step;
    },
    after: (step) => () => reached.then(() => step),
  };
}
