// For a role that ends by calling a tool of its own.
import type { Ending } from "../domain/outcome.js";
import type { Recorder } from "../domain/recorder.js";
import type { RunState } from "../domain/run-state.js";
import { parseArguments, specOf } from "./tools/runtime/arguments.js";
import type { Tool } from "./tools/runtime/tool.js";

const REMINDERS = 2;

/** The input of the last reply's call of `tool`, if that call succeeded. */
export function submissionOf(
  { conversation }: RunState,
  tool: Tool,
): { input: unknown } | undefined {
  const turn = conversation?.turns.at(-1);
  const call = turn?.reply.calls.findLast(
    ({ name }, index) => name === tool.name && turn.results[index]?.status === "success",
  );
  if (!call) return undefined;

  const parsed = parseArguments(tool, specOf(tool), call.arguments);
  return parsed.ok ? { input: parsed.input } : undefined;
}

export async function submissionGate(recorder: Recorder, tool: Tool): Promise<Ending | undefined> {
  const { state } = recorder;
  if (submissionOf(state, tool)) return { kind: "unchanged" };

  const replies = state.conversation?.turns.filter(({ reply }) => reply.calls.length === 0) ?? [];
  if (replies.length > REMINDERS) {
    return { kind: "stopped", reason: "gate", detail: `The model did not call ${tool.name}.` };
  }

  await recorder.record({ type: "user_message", text: `To finish, call ${tool.name}.` });
  return undefined;
}
