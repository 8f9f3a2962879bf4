import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { StopRequest } from "../../src/domain/errors.js";
import { isReady } from "../../src/domain/outcome.js";
import { runLocal } from "../support/local-run.js";
import {
  done,
  editFix,
  FIXED,
  fix,
  planFix,
  project,
  shell,
  together,
} from "../support/project.js";
import { call } from "../support/scripted-model.js";

const note = (summary) => call("journal_note", { summary });
const busy = ({ turn }) => note(`Thought ${turn}`);
const withBudget = (limit) => project({}, `budget: { ${limit} }`);
const stopped = (reason, text = "") => ({
  kind: "stopped",
  reason,
  detail: expect.stringContaining(text),
});

test.each(["chat", "responses", "messages"])(
  "a bug is mended and all is logged, over %s",
  async (api) => {
    const run = await runLocal({
      files: project({ "AGENTS.md": "Indent with tabs." }),
      script: [{ status: 503 }, ...fix],
      env: { FORGE_MODEL_API: api },
    });

    expect(run.outcome.work.evidence.verdict).toBe("verified");
    expect(String(await run.committed("src/add.js"))).toBe(FIXED);
    expect(run.outcome.account).toBe(done.text);

    expect(new Set(run.requests.map((request) => request.api))).toEqual(new Set([api]));
    expect(run.requests[0].system).toContain("Indent with tabs.");
    expect(run.requests[0].last).toContain("C1: add() subtracts");

    const replies = run.eventsOf("model_replied");
    const inputTokens = replies.reduce((sum, { reply }) => sum + reply.usage.inputTokens, 0);
    expect(inputTokens).toBeGreaterThan(0);
    expect(run.outcome.spent).toMatchObject({ steps: 4, inputTokens, unpricedSteps: 4 });
    expect(run.eventsOf("model_requested")).toHaveLength(4);
    expect(run.eventsOf("model_retried")).toHaveLength(1);

    const calledIds = replies.flatMap(({ reply }) => reply.calls.map(({ id }) => id));
    expect(run.eventsOf("tool_started").map(({ callId }) => callId)).toEqual(calledIds);
    expect(run.eventsOf("tool_finished").map(({ callId }) => callId)).toEqual(calledIds);
    expect(run.events.map(({ seq }) => seq)).toEqual(run.events.map((_, index) => index + 1));
  },
);

describe("budgets", () => {
  test("when the steps run out, the edits so far are committed and checked as a draft", async () => {
    const task = `add() subtracts ${"and has done so for a long time ".repeat(6)}`;
    const run = await runLocal({ files: withBudget("steps: 2"), task, script: fix });

    expect(run.outcome.ending).toEqual(stopped("budget", "budget.steps"));
    expect(run.requests).toHaveLength(2);
    expect(run.changedPaths).toEqual(["src/add.js", "test/add.test.js"]);
    expect(run.outcome.work.evidence.verdict).toBe("verified");
    expect(isReady(run.outcome)).toBe(false);
  });

  test.each([
    ["tokens", 100],
    ["usd", 0.01],
  ])("no request is made once the %s are spent", async (key, limit) => {
    const env = { FORGE_MODEL_PRICE_INPUT: "100", FORGE_MODEL_PRICE_OUTPUT: "100" };
    const run = await runLocal({ files: withBudget(`${key}: ${limit}`), script: busy, env });

    expect(run.outcome.ending).toEqual(stopped("budget", `budget.${key}`));
    expect(run.requests).toHaveLength(1);
  });

  // However slow set-up was, the model is first asked with this much time left.
  const leaving = (milliseconds) => (event, state) => {
    if (event.type === "conversation_started") state.spent.activeMs = 60_000 - milliseconds;
  };

  test("time ends a hanging request, also after a garbage collection", async () => {
    setFlagsFromString("--expose-gc");
    const hang = () => {
      runInNewContext("gc")();
      return { events: [], end: "hang" };
    };

    const files = withBudget("minutes: 1");
    const run = await runLocal({ files, script: hang, onEvent: leaving(500) });

    expect(run.outcome.ending).toEqual(stopped("budget", "budget.minutes"));
  });

  test("time ends a long command, and the calls after it are not run", async () => {
    const run = await runLocal({
      files: withBudget("minutes: 1"),
      script: [together(shell("sleep 600"), note("Too late"))],
      onEvent: (event, state) => {
        if (event.type === "model_replied") state.spent.activeMs = 60_000 - 300;
      },
    });

    expect(run.outcome.ending).toEqual(stopped("budget", "budget.minutes"));
    expect(run.results().map(({ errorType }) => errorType)).toEqual(["interrupted", "interrupted"]);
    expect(run.eventsOf("noted")).toEqual([]);
  });
});

describe("a model that goes nowhere", () => {
  test("is warned at the third identical call and stopped at the fifth", async () => {
    const spellings = ['{"summary":"a","kind":"b"}', '{ "kind": "b", "summary": "a" }'];
    const run = await runLocal({ script: ({ turn }) => call("journal_note", spellings[turn % 2]) });

    expect(run.outcome.ending).toEqual(stopped("repeating"));
    const warned = run.requests.map(({ last }) => last.includes("same call"));
    expect(warned).toEqual([false, false, false, true, false]);
  });

  test("is stopped after five malformed replies in a row, of whatever kind", async () => {
    const malformed = [
      {},
      { text: "I will", cutOff: true },
      call("no_such_tool"),
      call("read_file", '{"path": "src/'),
    ];
    const script = [...malformed, note("A good call"), ...malformed, call("read_file")];
    const run = await runLocal({ script });

    expect(run.outcome.ending).toEqual(stopped("malformed"));
    expect(run.requests).toHaveLength(10);
  });

  test("is stopped too when each call makes the conversation begin afresh", async () => {
    const run = await runLocal({
      files: withBudget("steps: 12"),
      script: () => call("read_file", { path: "src/add.js" }),
      env: { FORGE_MODEL_CONTEXT_TOKENS: "1000" },
    });

    expect(run.eventsOf("conversation_started").length).toBeGreaterThan(2);
    expect(run.outcome.ending).toEqual(stopped("repeating"));
  });
});

describe("the context window", () => {
  const overflow = {
    status: 400,
    body: { error: { code: "context_length_exceeded", message: "Too many tokens." } },
  };

  const invalid = { status: 400, body: { error: { message: "Zu lang." } } };

  test.each([
    ["the fresh one is refused too", [note("One"), invalid, invalid]],
    ["every request with a reply in it is refused", [note("One"), invalid, note("Two"), invalid]],
  ])("a refusal is final when %s", async (_, script) => {
    const run = await runLocal({ script });

    expect(run.requests).toHaveLength(script.length);
    expect(run.outcome.ending).toMatchObject({ detail: expect.stringContaining("Zu lang.") });
  });

  test.each([
    ["near its limit", { FORGE_MODEL_CONTEXT_TOKENS: "5000" }, []],
    ["on an overflow error", {}, [overflow]],
    ["on a refusal in words that Forge does not know", {}, [invalid]],
  ])("%s, a fresh conversation holds the task, journal and diff", async (_, env, fault) => {
    const work = together(planFix, editFix, note("The sign was wrong"), shell("seq 3000"));
    const run = await runLocal({ env, script: [work, ...fault, ...fix.slice(2)] });

    const fresh = run.requests[1 + fault.length];
    expect(fresh.turn).toBe(0);
    expect(fresh.system).toBe(run.requests[0].system);
    for (const part of ["add() subtracts", "The sign was wrong", `+${FIXED}`, "2999\n3000"]) {
      expect(fresh.last).toContain(part);
    }
    expect(isReady(run.outcome)).toBe(true);
  });

  test("a task that overflows by itself ends the run", async () => {
    const run = await runLocal({ script: [overflow] });
    expect(run.outcome.ending).toEqual(stopped("context"));
  });
});

test("a call that is written as text is asked for again, and is nobody's account", async () => {
  const asText = { text: "<function=read_file>\n<parameter=path>a</parameter>\n</function>" };
  const thought = { text: `<think>Let me see.</think>\n${done.text}` };
  const run = await runLocal({ script: [asText, ...fix.slice(0, -1), asText, thought] });

  const nudged = run.requests.map(({ last }) => last.includes("written as text"));
  expect(nudged).toEqual([false, true, false, false, false, true]);
  expect(run.outcome.account).toBe(done.text);
});

test("a refused key fails the run, and the edits are kept", async () => {
  const run = await runLocal({ script: [together(planFix, editFix), { status: 401 }] });

  expect(run.outcome.ending).toMatchObject({ kind: "failed", reason: "model" });
  expect(run.changedPaths).toContain("src/add.js");
});

test("a stop request ends a hanging request, and the edits are kept unverified", async () => {
  const stop = new AbortController();
  const hang = () => {
    stop.abort(new StopRequest("Enough."));
    return { events: [], end: "hang" };
  };

  const script = [together(planFix, editFix), hang];
  const run = await runLocal({ script, context: { signal: stop.signal } });

  expect(run.outcome.ending).toEqual(stopped("requested", "Enough."));
  expect(run.changedPaths).toContain("src/add.js");
  expect(run.outcome.work.evidence).toBeUndefined();
});
