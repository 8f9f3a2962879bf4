import { messageOf } from "../../core/errors.js";
import type { ToolCall, ToolSpec } from "../../core/model.js";
import type { Recorder } from "../../core/recorder.js";
import { failure, type ToolResult } from "../../core/tool-result.js";
import { keepEnds, stripAnsi } from "../../core/truncate.js";
import { duration } from "../../core/words.js";
import { parseArguments, specOf } from "./arguments.js";
import type { Capabilities, Refusal } from "./capabilities.js";
import { wrapLongLines } from "./pages.js";
import { RESULT_LIMIT, refused, type Tool } from "./tool.js";

export interface ToolRuntimeOptions {
  registry: readonly Tool[];
  /** The task's scope: a tool is offered only if all that it needs is here. */
  capabilities: Partial<Capabilities>;
  /** The permission gate. It is asked before every call. */
  permit(tool: Tool): Refusal | undefined;
  redact(text: string): string;
  recorder: Recorder;
}

export interface ToolRuntime {
  readonly specs: ToolSpec[];
  /** Runs the call and records its result. A tool's failure is a result, never an exception. */
  call(call: ToolCall, signal: AbortSignal): Promise<void>;
  /** Records a result for a call that will not be run. */
  skip(call: ToolCall, result: ToolResult): Promise<void>;
}

/** The one path of every call: look up, validate, permit, run under a deadline, tidy, record. */
export function createToolRuntime(options: ToolRuntimeOptions): ToolRuntime {
  const { registry, capabilities, permit, redact, recorder } = options;
  const offered = new Map(
    registry
      .filter((tool) => tool.needs.every((need) => capabilities[need]))
      .map((tool) => [tool.name, { tool, spec: specOf(tool) }]),
  );

  async function attempt(call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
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

    return runWithDeadline(entry.tool, parsed.input, grant(entry.tool, capabilities), signal);
  }

  function tidy(tool: Tool | undefined, result: ToolResult): ToolResult {
    const label = result.status === "error" ? `Error (${result.errorType}): ` : "";
    const text = label + (redact(stripAnsi(result.text)) || "(no output)");
    const condensed = tool?.condense?.(text) ?? text;
    if (condensed === text && text.length <= RESULT_LIMIT) return { ...result, text };

    const name = recorder.attach("output", Buffer.from(wrapLongLines(text)));
    const pointer = `[This was cut. For all of it, call read_file with path "${name}".]`;
    return { ...result, text: `${keepEnds(condensed, RESULT_LIMIT - 200)}\n${pointer}` };
  }

  function finish({ id, name }: ToolCall, result: ToolResult, durationMs: number): Promise<void> {
    const body = { callId: id, name, result: tidy(offered.get(name)?.tool, result), durationMs };
    return recorder.record({ type: "tool_finished", ...body });
  }

  return {
    specs: [...offered.values()].map(({ spec }) => spec),

    async call(call, signal) {
      const body = { callId: call.id, name: call.name, arguments: redact(call.arguments) };
      await recorder.record({ type: "tool_started", ...body });

      const began = performance.now();
      const result = await attempt(call, signal);
      await finish(call, result, Math.round(performance.now() - began));
    },

    skip: (call, result) => finish(call, result, 0),
  };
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
