import { expect, test } from "vitest";
import { isReady } from "../../src/domain/outcome.js";
import { runLocal } from "../support/local-run.js";
import {
  commit,
  done,
  editFix,
  FIXED,
  planFix,
  project,
  shell,
  together,
} from "../support/project.js";
import { call } from "../support/scripted-model.js";

const TABLE = Array.from(
  { length: 9000 },
  (_, row) => `export const row${row} = lookUp("key-${row}");`,
);
const files = project({ "src/table.js": TABLE.join("\n") }, "budget: { steps: 300, tokens: 9e6 }");

/** Thirty lines, about 1,500 characters. */
const page = (step) =>
  call("read_file", { path: "src/table.js", start_line: step * 30, end_line: step * 30 + 29 });

/** As the scripted server counts them. */
const tokensOf = ({ body }) => Math.ceil(JSON.stringify(body).length / 4);

/** The share of all input that repeats the start of the request before it. */
function unchangedShare(requests) {
  const prompts = requests.map(({ body }) => JSON.stringify([body.tools, body.messages]));
  let unchanged = 0;

  for (const [index, prompt] of prompts.entries()) {
    const before = prompts[index - 1] ?? "";
    let length = 0;
    while (length < before.length && before[length] === prompt[length]) length += 1;
    unchanged += length;
  }
  return unchanged / prompts.reduce((sum, { length }) => sum + length, 0);
}

test("300 steps fit a 32,000-token window, and the last ones still know of the first", {
  timeout: 600_000,
}, async ({ annotate }) => {
  const early = together(
    planFix,
    shell("node -e 'process.exit(3)'"),
    editFix,
    call("journal_note", { summary: "The sign was wrong" }),
  );
  const special = { 1: early, 299: commit(), 300: done };
  let step = 0;

  const run = await runLocal({
    files,
    env: { FORGE_MODEL_CONTEXT_TOKENS: "32000" },
    script(request) {
      if (tokensOf(request) > 32_000) throw new Error("The request exceeds the context window.");
      step += 1;
      return special[step] ?? page(step);
    },
  });

  expect(isReady(run.outcome)).toBe(true);
  expect(run.outcome.spent.steps).toBe(300);
  expect(run.results().filter(({ status }) => status !== "success")).toEqual([]);

  const opening = run.requests.at(-1).messages[0].text;
  for (const part of [
    "add() subtracts",
    "Plan: Make add() add.",
    "The sign was wrong",
    "Exit code 3 when last run",
    `+${FIXED}`,
  ]) {
    expect(opening).toContain(part);
  }

  const conversations = run.eventsOf("conversation_started").length;
  const largest = Math.max(...run.requests.map(tokensOf));
  await annotate(
    `${conversations} conversations, at most ${largest} tokens, ${unchangedShare(run.requests).toFixed(3)} unchanged`,
  );
});

test("nine tenths of the input of 30 steps is an unchanged prefix", async ({ annotate }) => {
  const pages = Array.from({ length: 29 }, (_, step) => page(step + 1));
  const run = await runLocal({ files, script: [...pages, { text: "Nothing to do." }] });

  expect(run.requests).toHaveLength(30);
  expect(run.requests[0].tools).not.toContain("load_skill");
  expect(unchangedShare(run.requests)).toBeGreaterThanOrEqual(0.9);
  await annotate(`${unchangedShare(run.requests).toFixed(3)} unchanged`);
});
