import { isDeepStrictEqual } from "node:util";
import type { Turn } from "../domain/conversation.js";
import type { Ending } from "../domain/outcome.js";

const WARN_AT = 3;
const STOP_AT = 5;
const MALFORMED_CALL = new Set(["unknown_tool", "invalid_arguments"]);

/** Ends a run whose model is going nowhere, long before the budget would. */
export function stuckEnding(turns: readonly Turn[]): Ending | undefined {
  if (streak(turns, isMalformed) >= STOP_AT) {
    const detail = `The model sent ${STOP_AT} malformed replies in a row. Check that it can call tools.`;
    return { kind: "stopped", reason: "malformed", detail };
  }
  if (repeats(turns) >= STOP_AT) {
    const detail = `The model repeated the same tool call ${STOP_AT} times in a row.`;
    return { kind: "stopped", reason: "repeating", detail };
  }
  return undefined;
}

/** What to tell a model that is heading for one of those endings. */
export function nudge(turns: readonly Turn[]): string | undefined {
  const last = turns.at(-1);
  if (!last) return undefined;

  const { calls, cutOff, garbled } = last.reply;
  if (calls.length === 0) {
    if (cutOff) return "Your reply was cut off at the output limit. Go on in smaller steps.";

    return garbled === undefined
      ? "Your reply was empty. Call a tool, or say what you found."
      : "Your tool call was malformed or written as text, so nothing ran. Send it again as a real " +
          "tool call, in the exact format that you were given, with no text before it.";
  }
  return repeats(turns) === WARN_AT
    ? `You have made the same call ${WARN_AT} times in a row. Try something else, or the run ends.`
    : undefined;
}

function isMalformed({ reply, results }: Turn): boolean {
  if (reply.calls.length === 0) return reply.cutOff || reply.text.trim() === "";
  return results.every(({ errorType }) => MALFORMED_CALL.has(errorType ?? ""));
}

function repeats(turns: readonly Turn[]): number {
  const callsOf = ({ reply }: Turn): unknown[] =>
    reply.calls.map((call) => [call.name, JSON.parse(call.arguments)]);

  const last = turns.slice(-1).flatMap(callsOf);
  return last.length > 0 ? streak(turns, (turn) => isDeepStrictEqual(callsOf(turn), last)) : 0;
}

function streak(turns: readonly Turn[], holds: (turn: Turn) => boolean): number {
  return turns.length - 1 - turns.findLastIndex((turn) => !holds(turn));
}
