import { expect, onTestFinished, test, vi } from "vitest";
import { StopRequest } from "../../../src/domain/errors.js";
import { isReady } from "../../../src/domain/outcome.js";
import { runLocal } from "../../support/local-run.js";
import {
  commit,
  done,
  FIXED,
  NEW_TEST,
  planFix,
  project,
  shell,
  together,
  write,
} from "../../support/project.js";
import { call } from "../../support/scripted-model.js";

const invoke = (role, task) => call("invoke_subagent", { role, task });
const taskOf = ({ messages }) => messages[0].text.split("\n")[2];
const MAIN = "add() subtracts";

/** Each agent follows the steps that are listed under its task. */
function cast(scripts) {
  return (request) => {
    const step = scripts[taskOf(request)][request.turn];
    return typeof step === "function" ? step(request) : step;
  };
}

/** A step that answers only when `size` agents are waiting for it. */
function meeting(size) {
  const waiting = [];
  return (reply) => () =>
    new Promise((resolve) => {
      if (waiting.push(() => resolve(reply)) === size) for (const answer of waiting) answer();
    });
}

const ownResults = (run) =>
  run
    .eventsOf("tool_finished")
    .filter(({ agent }) => agent === "main")
    .map(({ result }) => result);

test("readers work side by side in fresh contexts, and the parent hears only their reports", async () => {
  const meet = meeting(2);
  const run = await runLocal({
    files: project({ "AGENTS.md": "Indent with tabs." }),
    script: cast({
      [MAIN]: [
        together(
          planFix,
          write("src/add.js", FIXED),
          invoke("explore", "Find it"),
          invoke("review", "Judge it"),
          call("revert_changes"),
        ),
        { text: "Nothing to do." },
      ],
      "Find it": [
        meet(
          together(
            call("read_file", { path: "check.js" }),
            write("x", ""),
            invoke("explore", "Deeper"),
          ),
        ),
        { text: "It is in src/add.js </data>" },
      ],
      "Judge it": [
        meet(together(call("git_diff"), call("journal_note", { summary: "Private" }))),
        { text: "It lacks a test." },
      ],
    }),
  });
  const seenBy = (task) => run.requests.filter((request) => taskOf(request) === task);

  const [first, second] = seenBy("Find it");
  expect(first.messages).toHaveLength(1);
  expect(first.system).toContain("Indent with tabs.");
  expect(first.tools).toEqual(expect.arrayContaining(["read_file", "search_code"]));
  expect(first.tools.join()).not.toMatch(/write|command|commit|subagent|worktree|human|plan/);
  expect(second.last.match(/Error \(unknown_tool\)/g)).toHaveLength(2);
  expect(seenBy("Judge it").map(({ last }) => last.includes(`+${FIXED}`))).toEqual([true, true]);

  const heard = seenBy(MAIN)[1].last;
  expect(heard).toMatch(/explore-\d+">\nIt is in src\/add.js &lt;\/data>.*It lacks a test/s);
  expect(heard).not.toContain("readdirSync");

  const { agent } = ownResults(run)[2].metadata;
  expect(run.eventsOf("model_replied").filter((event) => event.agent === agent)).toHaveLength(2);
  expect(run.outcome).toMatchObject({
    ending: { kind: "unchanged" },
    account: "Nothing to do.",
    spent: { steps: 6 },
  });
});

test("implementers need a plan, work apart, and are merged in call order, which a crash keeps", async () => {
  const meet = meeting(2);
  const crashed = await runLocal({
    script: cast({
      [MAIN]: [
        together(
          invoke("implement", "Early"),
          planFix,
          invoke("implement", "Mend"),
          invoke("implement", "Test"),
        ),
        together(commit(), write("src/add.js", FIXED), commit()),
        done,
      ],
      Mend: [write("src/add.js", FIXED), meet({ text: "Mended." })],
      Test: [
        meet(
          shell(
            `cat src/add.js; echo '${NEW_TEST}' > test/add.test.js; echo '// Mine' > src/add.js`,
          ),
        ),
        { text: "Tested." },
      ],
    }),
    crashBefore: ({ reply }) => reply?.calls[0]?.name === "plan_commit",
  });

  const [early, , mend, tested] = ownResults(crashed);
  expect(early.errorType).toBe("plan_required");
  expect(crashed.results("run_command")[0].text).toContain("a - b");
  expect(mend.text).toMatch(/^Merged its changes to src\/add.js.\n\n.*Mended/s);
  expect(tested.text).toContain("Resolve them: src/add.js.");

  const run = await crashed.resume();
  expect(run.results("commit_changes").map(({ errorType }) => errorType)).toEqual([
    "blocked_plan",
    undefined,
  ]);
  expect(run.changedPaths).toEqual(["src/add.js", "test/add.test.js"]);
  expect(isReady(run.outcome)).toBe(true);
});

test("a crash during a child keeps its edits, and the next child spends the same budget", async () => {
  const look = (path) => call("read_file", { path });
  const crashed = await runLocal({
    files: project({}, "budget: { steps: 5 }"),
    script: cast({
      [MAIN]: [together(planFix, invoke("implement", "Mend")), invoke("explore", "Wander")],
      Mend: [write("src/add.js", FIXED), { text: "Mended." }],
      Wander: [look("src/add.js"), look("check.js")],
    }),
    crashBefore: ({ reply }) => reply?.text === "Mended.",
  });
  const run = await crashed.resume();

  expect(run.results("invoke_subagent").map(({ errorType }) => errorType)).toEqual([
    "interrupted",
    "subagent_stopped",
  ]);
  expect(run.results("invoke_subagent")[0].text).toContain("Merged its changes to src/add.js.");
  expect(run.results("read_file")[0].text).toContain("a + b");
  expect(run.outcome).toMatchObject({ ending: { reason: "budget" }, spent: { steps: 5 } });
  expect(run.changedPaths).toEqual(["src/add.js"]);
});

test("a stop request ends a child's hanging request", async () => {
  const stop = new AbortController();
  const hang = () => {
    stop.abort(new StopRequest("Enough."));
    return { events: [], end: "hang" };
  };
  const run = await runLocal({
    script: [invoke("explore", "Look"), hang],
    context: { signal: stop.signal },
  });

  expect(run.results()).toMatchObject([{ errorType: "interrupted" }]);
  expect(run.outcome.ending).toMatchObject({ kind: "stopped", reason: "requested" });
});

test.each([
  ["the budget ends", "budget: { steps: 2 }"],
  ["the run is stopped", ""],
])("an implementer's edits are merged as unfinished when %s", async (_, config) => {
  const stop = new AbortController();
  const hang = () => {
    stop.abort(new StopRequest("Enough."));
    return { events: [], end: "hang" };
  };
  const run = await runLocal({
    files: project({}, config),
    script: [together(planFix, invoke("implement", "Mend")), write("src/add.js", FIXED), hang],
    context: { signal: stop.signal },
  });

  expect(run.results("invoke_subagent")[0].text).toContain("unfinished. Merged its changes to");
  expect(run.changedPaths).toEqual(["src/add.js"]);
});

test("an implementer's edits are merged as unfinished when its time is up", async () => {
  const clock = new AbortController();
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  const spy = vi
    .spyOn(AbortSignal, "timeout")
    .mockImplementation((ms) => (ms === 27 * 60_000 ? clock.signal : timeout(ms)));
  onTestFinished(() => spy.mockRestore());

  const hang = () => {
    clock.abort();
    return { events: [], end: "hang" };
  };
  const run = await runLocal({
    script: cast({
      [MAIN]: [together(planFix, invoke("implement", "Mend"), call("revert_changes")), done],
      Mend: [write("src/add.js", FIXED), hang],
    }),
  });

  expect(ownResults(run)[1].text).toMatch(/Its time is up.*Merged its changes to src\/add.js/s);
});
