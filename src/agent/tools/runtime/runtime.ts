import type { Turn } from "../../../domain/conversation.js";
import { messageOf } from "../../../domain/errors.js";
import type { ToolCall, ToolSpec } from "../../../domain/model.js";
import type { CallRecorder, Recorder } from "../../../domain/recorder.js";
import { failure, type ToolResult } from "../../../domain/tool-result.js";
import { keepEnds, stripAnsi } from "../../../text/truncate.js";
import { duration } from "../../../text/words.js";
import { parseArguments, specOf } from "./arguments.js";
import type { Capabilities, Refusal } from "./capabilities.js";
import { wrapLongLines } from "./pages.js";
import { type Effect, RESULT_LIMIT, refused, SHORTENED_LIMIT, type Tool } from "./tool.js";

const MOST_AT_ONCE = 4;

/** Errors of an edit that the model can mend, unlike those of one that is forbidden or needless. */
const MISSES = [
  "no_match",
  "ambiguous",
  "bad_range",
  "empty",
  "not_found",
  "binary",
  "encoding",
  "invalid_arguments",
];

/** What belongs to one call. */
export interface CallContext {
  recorder: Recorder;
  /** Resolves when the results of the calls before this one are stored. */
  turn: Promise<void>;
}

export interface ToolRuntimeOptions {
  registry: readonly Tool[];
  /** The task's scope: a tool is offered only if all that it needs is here. */
  capabilities(context: CallContext): Partial<Capabilities>;
  /** The permission gate. It is asked before every call. */
  permit(tool: Tool): Refusal | undefined;
  redact(text: string): string;
  recorder: Recorder;
}

export interface ToolRuntime {
  readonly specs: ToolSpec[];
  /** Splits a reply's calls, in order, into groups that can run side by side. */
  group(calls: readonly ToolCall[]): ToolCall[][];
  /** Runs a group and records its results in order. A tool's failure is a result, not an exception. */
  run(group: readonly ToolCall[], signal: AbortSignal): Promise<void>;
  /** Whether the group would build on an edit of the same reply that missed. Reading does not. */
  followsMissedEdit(group: readonly ToolCall[], turn: Turn | undefined): boolean;
  /** Records a result for a call that will not be run. */
  skip(call: ToolCall, result: ToolResult): Promise<void>;
}

/** The one path of every call: look up, validate, permit, run under a deadline, tidy, record. */
export function createToolRuntime(options: ToolRuntimeOptions): ToolRuntime {
  const { registry, capabilities, permit, redact, recorder } = options;
  const scope = capabilities({ recorder, turn: Promise.resolve() });
  const offered = new Map(
    registry
      .filter((tool) => tool.needs.every((need) => scope[need]))
      .map((tool) => [tool.name, { tool, spec: specOf(tool) }]),
  );

  async function answer(
    call: ToolCall,
    context: CallContext,
    signal: AbortSignal,
  ): Promise<ToolResult> {
    const entry = offered.get(call.name);
    if (!entry) {
      const names = [...offered.keys()].join(", ");
      return failure("unknown_tool", `There is no tool "${call.name}". The tools are: ${names}.`);
    }
    if (call.problem) return failure("invalid_arguments", call.problem);

    const parsed = parseArguments(entry.tool, entry.spec, call.arguments);
    if (!parsed.ok) return refused(parsed);

    const refusal = permit(entry.tool);
    if (refusal) return refused(refusal);

    if (entry.tool.claimsDone?.(parsed.input) && lastCommandFailed()) {
      return failure("not_run", "Not run, because the last command of this reply failed.");
    }

    const granted = grant(entry.tool, capabilities(context));
    return runWithDeadline(entry.tool, parsed.input, granted, signal);
  }

  /** Only the last counts, since a reply may show a test failing and then mend it. */
  function lastCommandFailed(): boolean {
    const turn = recorder.state.conversation?.turns.at(-1);
    const last = turn?.results.findLast((_, index) =>
      offered.get(turn.reply.calls[index]?.name ?? "")?.tool.needs.includes("shell"),
    );

    return !!last && last.metadata?.exitCode !== 0;
  }

  function tidy(own: Recorder, tool: Tool | undefined, result: ToolResult): ToolResult {
    const label = result.status === "error" ? `Error (${result.errorType}): ` : "";
    const text = label + (redact(stripAnsi(result.text)) || "(no output)");
    const condensed = tool?.condense?.(text) ?? text;
    if (condensed === text && text.length <= RESULT_LIMIT) return { ...result, text };

    const name = own.attach("output", Buffer.from(wrapLongLines(text)));
    const pointer = `[This was shortened. For all of it, call read_file with path "${name}".]`;
    return {
      ...result,
      output: name,
      text: `${keepEnds(condensed, SHORTENED_LIMIT)}\n${pointer}`,
    };
  }

  function finish(
    own: CallRecorder,
    { id, name }: ToolCall,
    raw: ToolResult,
    durationMs: number,
  ): Promise<void> {
    const result = tidy(own, offered.get(name)?.tool, raw);
    return own.finish({ type: "tool_finished", callId: id, name, result, durationMs });
  }

  async function runOne(call: ToolCall, turn: Promise<void>, signal: AbortSignal): Promise<void> {
    const body = { callId: call.id, name: call.name, arguments: redact(call.arguments) };
    await recorder.record({ type: "tool_started", ...body });

    const own = recorder.forCall();
    const began = performance.now();
    const result = await answer(call, { recorder: own, turn }, signal);
    const durationMs = Math.round(performance.now() - began);

    await turn;
    await finish(own, call, result, durationMs);
  }

  return {
    specs: [...offered.values()].map(({ spec }) => spec),

    group: (calls) => groupCalls(calls, ({ name }) => offered.get(name)?.tool.effect),

    async run(group, signal) {
      const running: Promise<void>[] = [];
      for (const call of group)
        running.push(runOne(call, running.at(-1) ?? Promise.resolve(), signal));

      // A failure is thrown only when nothing is left running.
      await Promise.allSettled(running);
      await Promise.all(running);
    },

    followsMissedEdit(group, turn) {
      const toolOf = (call: ToolCall | undefined): Tool | undefined =>
        call && offered.get(call.name)?.tool;
      if (!turn || group.every((call) => toolOf(call)?.effect === "read")) return false;

      // The calls of a reply that was cut off all fail, and each says why.
      return (
        !turn.reply.cutOff &&
        turn.results.some(
          ({ errorType = "" }, index) =>
            MISSES.includes(errorType) && toolOf(turn.reply.calls[index])?.needs.includes("editor"),
        )
      );
    },

    skip: (call, result) => finish(recorder.forCall(), call, result, 0),
  };
}

function groupCalls(
  calls: readonly ToolCall[],
  effectOf: (call: ToolCall) => Effect | undefined,
): ToolCall[][] {
  const groups: ToolCall[][] = [];

  for (const call of calls) {
    const effect = effectOf(call);
    const last = groups.at(-1);
    const joins =
      (effect === "read" || effect === "delegate") &&
      last?.every((other) => effectOf(other) === effect);

    if (last && joins && last.length < MOST_AT_ONCE) last.push(call);
    else groups.push([call]);
  }
  return groups;
}

/** Narrow at run time too, not only to the compiler. */
function grant(tool: Tool, available: Partial<Capabilities>): Capabilities {
  const granted: Partial<Capabilities> = Object.fromEntries(
    tool.needs.map((need) => [need, available[need]]),
  );
  return granted as Capabilities;
}

async function runWithDeadline(
  tool: Tool,
  input: unknown,
  capabilities: Capabilities,
  signal: AbortSignal,
): Promise<ToolResult> {
  const deadline = new AbortController();
  let timer: NodeJS.Timeout | undefined;

  const timedOut = new Promise<ToolResult>((resolve) => {
    timer = setTimeout(() => {
      resolve(failure("timeout", `${tool.name} did not finish in ${duration(tool.timeoutMs)}.`));
      deadline.abort();
    }, tool.timeoutMs);
  });

  try {
    const either = AbortSignal.any([signal, deadline.signal]);
    return await Promise.race([tool.run(input, capabilities, either), timedOut]);
  } catch (error) {
    return failure("internal", `${tool.name} failed: ${messageOf(error)}`);
  } finally {
    clearTimeout(timer);
  }
}
