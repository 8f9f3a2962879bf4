import { expect, test } from "vitest";
import { isReady } from "../../src/domain/outcome.js";
import { runLocal } from "../support/local-run.js";
import { commit, done, editFix, planFix, shell, together, write } from "../support/project.js";
import { call } from "../support/scripted-model.js";

const historyOf = ({ body }) => (body.messages ?? body.input).map((it) => JSON.stringify(it));
const before = (type, name) => ({ crashBefore: (it) => it.type === type && it.name === name });

test.each(["chat", "responses"])(
  "after a crash in a call, the work is restored and the history only grows, over %s",
  async (api) => {
    const edits = together(write("NOTES.md", "Uncommitted\n"), write("src/add.js", "// Later\n"));
    const crashed = await runLocal({
      env: { FORGE_MODEL_API: api },
      script: [
        together(planFix, editFix, commit()),
        edits,
        together(shell("touch half-done"), write("never.txt", "x")),
      ],
      ...before("tool_finished", "run_command"),
    });
    expect(crashed.outcome).toBeUndefined();

    const look = shell("git log -1 --format=%s; git status --short; cat NOTES.md");
    const run = await crashed.resume({ script: [together(look, call("revert_changes")), done] });

    expect(run.requests[3].last.match(/Error \(interrupted\)/g)).toHaveLength(2);
    expect(run.results("run_command")[1].text).toBe(
      "Exit code 0\nMake add() add\n M src/add.js\n?? NOTES.md\nUncommitted",
    );

    const [sent, resent] = [run.requests[2], run.requests[3]];
    expect(historyOf(resent).slice(0, historyOf(sent).length)).toEqual(historyOf(sent));
    expect(JSON.stringify(resent.body.tools)).toBe(JSON.stringify(sent.body.tools));
    expect(run.outcome.work.head).toBe(crashed.eventsOf("committed")[0].commit.sha);
    expect(isReady(run.outcome)).toBe(true);
  },
);

test("a run that crashes in every phase still makes one commit, verified once", async () => {
  const work = together(planFix, editFix, commit());
  let run = await runLocal({ ...before("setup_finished") });

  run = await run.resume({ script: [work], ...before("model_replied") });
  run = await run.resume({ script: [work], ...before("committed") });
  expect(JSON.stringify(run.requests[1].body)).toBe(JSON.stringify(run.requests[0].body));

  const again = [call("commit_changes"), done];
  run = await run.resume({ script: again, ...before("verification_finished") });
  run = await run.resume(before("work_finished"));
  run = await run.resume();

  expect(run.outcome.work).toMatchObject({ commits: [{}], evidence: { verdict: "verified" } });
  expect(run.eventsOf("verification_finished")).toHaveLength(1);
  expect(run.requests).toHaveLength(4);

  const finished = await run.resume();
  expect(finished.outcome).toEqual(run.outcome);
  expect(finished.events).toEqual(run.events);
});

test("a cut output can still be read after a crash, beside a newer one", async () => {
  const crashed = await runLocal({
    script: [shell("seq 10000 19999"), done],
    crashBefore: ({ reply }) => reply?.text === done.text,
  });

  const readBoth = ({ messages }) => {
    const names = JSON.stringify(messages).match(/output:\d+/g);
    return together(...names.map((path) => call("read_file", { path, start_line: 5002 })));
  };
  const run = await crashed.resume({ script: [shell("seq 20000 29999"), readBoth, done] });

  const firstLines = run.results("read_file").map(({ text }) => text.split("\n")[0]);
  expect(firstLines).toEqual(["5002\t15000", "5002\t25000"]);
});
