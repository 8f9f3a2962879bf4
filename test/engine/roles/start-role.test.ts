import { expect, test } from "vitest";
import { z } from "zod";
import { toolsWithin } from "../../../src/agent/roles/subagent.js";
import { defineTool } from "../../../src/agent/tools/runtime/tool.js";
import { success } from "../../../src/domain/tool-result.js";
import { withTeam } from "../../../src/engine/phases/assemble.js";
import { startRole } from "../../../src/engine/roles/start-role.js";
import { runLocal } from "../../support/local-run.js";
import { commit, done, editFix, planFix, shell, together, write } from "../../support/project.js";
import { call } from "../../support/scripted-model.js";

const handIn = defineTool({
  name: "hand_in",
  description: "Finish.",
  input: z.object({ paths: z.array(z.string()) }),
  needs: [],
  effect: "write",
  timeoutMs: 60_000,
  run: async () => success("Received."),
});

const outsider = {
  name: "outsider",
  prompt: () => "You work alone.",
  briefing: (_own, view) => JSON.stringify(view),
  tools: (available) => toolsWithin(["files", "editor", "shell"], available),
  startsFrom: "base",
  sees: [],
  needsPlan: false,
  gate: { kind: "tool", tool: handIn },
};

/** A phase that starts the role before the fixer's turn, and adds its result to `results`. */
const phase = (results) => ({
  beforeAgent: (session) =>
    withTeam(session, async (team) => {
      const { task } = session.recorder.state;
      results.push(await startRole(team, outsider, { task, resumes: true }));
    }),
});

test("a role writes without a plan, is resumed after a crash, and ends with its own tool", async () => {
  const results = [];
  const context = phase(results);
  let run = await runLocal({
    context,
    script: [write("mine.txt", "Kept\n"), done],
    crashBefore: ({ reply }) => reply?.text === done.text,
  });

  const slip = call("hand_in", {});
  const submit = call("hand_in", { paths: "mine.txt" });
  run = await run.resume({
    context,
    script: [shell("cat mine.txt"), done, slip, submit, done],
    crashBefore: ({ type }) => type === "work_finished",
  });
  run = await run.resume({ context });

  expect(run.results("run_command")[0].text).toBe("Exit code 0\nKept");
  expect(run.requests[4].last).toBe("To finish, call hand_in.");
  expect(results.map(({ submitted }) => submitted)).toEqual(Array(2).fill({ paths: ["mine.txt"] }));
  expect(run.eventsOf("run_started").map(({ agent }) => agent)).toEqual([
    "main",
    expect.stringMatching(/^outsider-/),
  ]);
  expect(run.outcome).toMatchObject({ ending: { kind: "unchanged" }, spent: { steps: 6 } });
});

test("a role that starts from the base is shown nothing of the fixer's, and must hand in", async () => {
  const crashed = await runLocal({
    script: [together(planFix, editFix, commit(), shell("seq 10000 19999")), done],
    crashBefore: ({ reply }) => reply?.text === done.text,
  });
  const { output } = crashed.results("run_command")[0];
  const read = (path) => call("read_file", { path });

  const results = [];
  const run = await crashed.resume({
    context: phase(results),
    script: [
      together(shell("git log --all --format=%s; git status --short"), shell("seq 20000 29999")),
      ({ last }) => together(read(output), read(last.match(/output:\d+/)[0])),
      ...Array(4).fill(done),
    ],
  });

  const [{ state, ending }] = results;
  const { criteria } = crashed.eventsOf("plan_recorded")[0].plan;
  const view = JSON.parse(run.requests[2].messages[0].text);
  expect(view).toMatchObject({ diff: "", run: { criteria: state.task.criteria } });
  expect(view.run.criteria).not.toEqual(criteria);
  expect(state.tree).toBe(state.start.tree);
  expect(run.results("run_command")[1].text).not.toMatch(/Make add|add\.js/);
  expect(run.results("read_file").map(({ status }) => status)).toEqual(["error", "success"]);
  expect(ending).toMatchObject({ kind: "stopped", detail: "The model did not call hand_in." });
  expect(run.outcome.ending.kind).toBe("changed");
});
