import { expect, test } from "vitest";
import { z } from "zod";
import { outline } from "../../../src/agent/tools/list-files.js";
import { readFile } from "../../../src/agent/tools/read-file.js";
import { createToolRuntime } from "../../../src/agent/tools/runtime/runtime.js";
import { RESULT_LIMIT } from "../../../src/agent/tools/runtime/tool.js";
import { localTask } from "../../../src/app/intake/issue.js";
import { createRecorder } from "../../../src/domain/recorder.js";
import { success } from "../../../src/domain/tool-result.js";
import { startRun } from "../../../src/engine/session/start.js";
import { createFileLog } from "../../../src/store/log/file-log.js";
import { createRedactor } from "../../../src/text/redact.js";

const SECRET = "a-value-that-must-stay-hidden";

function tool(run, more = {}) {
  const input = z.object({ text: z.string().optional() });
  const rest = { description: "", needs: [], effect: "read", timeoutMs: 60_000 };
  return { name: "probe", input, run, ...rest, ...more };
}

async function runtimeOf(registry, { capabilities, permit = () => undefined } = {}) {
  const log = createFileLog();
  const start = { commit: "c", tree: "t", rulesCommit: "c" };
  const recorder = createRecorder(log, await startRun(log, {}, localTask("Probe"), start));

  const runtime = createToolRuntime({
    registry,
    capabilities: ({ recorder }) => ({
      files: {},
      symbols: {},
      outputs: { read: log.readAttachment },
      journal: { note: (kind, summary) => recorder.stage({ type: "noted", kind, summary }) },
      ...capabilities,
    }),
    permit,
    redact: createRedactor([SECRET]).redact,
    recorder,
  });

  async function call(name, args = {}) {
    const signal = new AbortController().signal;
    await runtime.run([{ id: "call_1", name, arguments: JSON.stringify(args) }], signal);
    return (await log.read()).at(-1).result;
  }
  return { ...runtime, call, log };
}

const echo = async (input) => success(JSON.stringify(input));

test("a tool outside the task's scope is neither shown nor run", async () => {
  const scoped = tool(echo, { name: "shell_user", needs: ["shell"] });
  const { specs, call } = await runtimeOf([tool(echo), scoped]);

  expect(specs.map(({ name }) => name)).toEqual(["probe"]);
  expect(await call("shell_user")).toMatchObject({
    status: "error",
    errorType: "unknown_tool",
    text: expect.stringContaining("The tools are: probe."),
  });
});

test("a tool cannot use a capability that it did not name", async () => {
  const notes = [];
  const run = async (_, use) => success(String(use.journal.note("note", "written")));
  const { call } = await runtimeOf([tool(run), tool(run, { name: "open", needs: ["journal"] })], {
    capabilities: { journal: { note: (_, summary) => notes.push(summary) } },
  });

  expect((await call("probe")).status).toBe("error");
  expect(notes).toEqual([]);
  expect((await call("open")).status).toBe("success");
  expect(notes).toEqual(["written"]);
});

test("a bad argument is named, with what the tool takes", async () => {
  const { call } = await runtimeOf([readFile]);
  const result = await call("read_file", { start_line: "ten" });

  expect(result.errorType).toBe("invalid_arguments");
  expect(result.text).toMatch(/path: is required; start_line: .*takes: path, start_line\?, end_/);
});

test.each([
  [{ line: "12", paths: null }, { line: 12 }],
  [{ paths: "a.js" }, { paths: ["a.js"] }],
  [{ paths: '["a.js", "b.js"]' }, { paths: ["a.js", "b.js"] }],
  [{ paths: "[id].tsx" }, { paths: ["[id].tsx"] }],
  [{ edits: '{"path": "a.js", "why": null}' }, { edits: [{ path: "a.js" }] }],
  [{ text: '{"kept": "as text"}' }, { text: '{"kept": "as text"}' }],
])("the arguments %j are read as %j", async (given, meant) => {
  const edits = z.array(z.object({ path: z.string(), why: z.string().optional() }));
  const input = z.object({ line: z.int(), paths: z.array(z.string()), edits, text: z.string() });
  const { call } = await runtimeOf([tool(echo, { input: input.partial() })]);

  expect(JSON.parse((await call("probe", given)).text)).toEqual(meant);
});

test("a call that the gate refuses is an error, and is not run", async () => {
  const permit = () => ({ ok: false, kind: "plan_required", message: "Plan first." });
  const { call } = await runtimeOf([tool(() => expect.unreachable())], { permit });

  expect(await call("probe")).toMatchObject({ status: "error", errorType: "plan_required" });
});

test("a tool that outlasts its timeout is told to stop, and answered for", async () => {
  let given: AbortSignal;
  const hang = (_input, _use, signal) => {
    given = signal;
    return new Promise(() => {});
  };
  const { call } = await runtimeOf([tool(hang, { timeoutMs: 10 })]);

  expect((await call("probe")).errorType).toBe("timeout");
  expect(given.aborted).toBe(true);
});

test("only neighbouring reads, or neighbouring subagents, are grouped, four at most", async () => {
  const effects = ["read", "write", "delegate"];
  const { group } = await runtimeOf(
    effects.map((effect) => tool(echo, { name: effect[0], effect })),
  );

  const groups = group([..."rrrrrwwrddxx"].map((name) => ({ name })));
  expect(groups.map((calls) => calls.map(({ name }) => name).join("")).join(" ")).toBe(
    "rrrr r w w r dd x x",
  );
});

test("calls side by side are stored in call order, each with its own events", async () => {
  let release: () => void;
  const secondRan = new Promise((resolve) => {
    release = resolve;
  });
  const noting = async ({ text }, { journal }) => {
    if (text === "first") await secondRan;
    journal.note("note", text);
    release();
    return success(text);
  };
  const { run, log } = await runtimeOf([tool(noting, { needs: ["journal"] })]);

  const calls = ["first", "second"].map((text) => ({
    id: text,
    name: "probe",
    arguments: JSON.stringify({ text }),
  }));
  await run(calls, new AbortController().signal);

  const stored = (await log.read()).slice(3).map((it) => `${it.type} ${it.summary ?? it.callId}`);
  expect(stored).toEqual([
    "noted first",
    "tool_finished first",
    "noted second",
    "tool_finished second",
  ]);
});

test("an exception becomes a result, and no secret or escape reaches the trace", async () => {
  const { call, log } = await runtimeOf([
    tool(({ text }) => Promise.reject(new Error(`${text.slice(0, 9)}\x1b[31m${text.slice(9)}`))),
  ]);

  expect((await call("probe", { text: SECRET })).text).toBe(
    "Error (internal): probe failed: [redacted]",
  );
  expect(JSON.stringify(await log.read())).not.toContain(SECRET);
});

test("a long output is cut, and all of it can be read page by page, redacted", async () => {
  const rows = Array.from({ length: 4000 }, (_, index) => `row ${index}`);
  const whole = [...rows, SECRET, "x".repeat(30_000), ...rows].join("\n");
  const { call } = await runtimeOf([tool(async () => success(whole)), readFile]);

  const { text } = await call("probe");
  expect(text.length).toBeLessThanOrEqual(RESULT_LIMIT);
  expect(text).toMatch(/^row 0\n.*omitted.*row 3999\n/s);

  const path = /"(output:\d+)"/.exec(text)[1];
  let read = "";
  for (let next = "1"; next; ) {
    const page = (await call("read_file", { path, start_line: next })).text;
    read += [...page.matchAll(/^\d+\t(.*)$/gm)].map((match) => match[1]).join("");
    next = /start_line (\d+)/.exec(page)?.[1];
  }
  expect(read).toBe(whole.replace(SECRET, "[redacted]").replaceAll("\n", ""));
});

test("a long list of files is folded into folders", () => {
  const paths = ["README.md", "src/a.js", ...["1", "2", "3"].map((name) => `src/deep/${name}.js`)];
  expect(outline(paths, "", 3)).toBe("README.md\nsrc/a.js\nsrc/deep/ (3 files)");
});
