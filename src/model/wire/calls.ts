import { randomInt } from "node:crypto";
import { z } from "zod";
import type { Message, ToolCall } from "../../domain/model.js";
import { isRecord, parseJson } from "../../text/json.js";
import type { Draft, RawCall } from "./model-api.js";

const USABLE_ID = /^[!-~]{1,40}$/;
const USABLE_NAME = /^[\w-]{1,64}$/;

const CUT_OFF =
  "Not run: your reply hit the output limit, so its calls may be incomplete. " +
  "Send them again, fewer at a time, and write a large file in parts.";
const BAD_NAME = "Not run: the call has no valid tool name. Use the exact name of a listed tool.";
const BAD_ARGUMENTS =
  "Not run: the arguments were broken or cut off, and now show as {}. " +
  "Send the call again with one complete JSON object.";

/** Arguments should be JSON text, but some servers send the object itself. */
export const argumentsSchema = z
  .unknown()
  .optional()
  .transform((value) => value ?? "")
  .transform((value) => (typeof value === "string" ? value : JSON.stringify(value)));

/**
 * Makes a reply's calls safe to keep: one bad id, name or argument text in the history gets every
 * later request refused. Broken JSON is never completed, since that could write half a file.
 */
export function checkCalls({ calls, cutOff }: Draft, history: readonly Message[]): ToolCall[] {
  const earlier = history.flatMap((each) => (each.role === "assistant" ? each.reply.calls : []));
  const takenIds = new Set(earlier.map(({ id }) => id));

  return calls.map((call) => {
    const id = USABLE_ID.test(call.id) && !takenIds.has(call.id) ? call.id : freshId();
    takenIds.add(id);

    return checkCall({ ...call, id }, cutOff);
  });
}

function checkCall(raw: RawCall, cutOff: boolean): ToolCall {
  const named = USABLE_NAME.test(raw.name);
  const parsed = isRecord(parseJson(raw.arguments));
  const call = {
    id: raw.id,
    name: named ? raw.name : "unnamed",
    arguments: parsed ? raw.arguments : "{}",
  };

  if (cutOff) return { ...call, problem: CUT_OFF };
  if (!named) return { ...call, problem: BAD_NAME };

  // A tool that takes no arguments is often called with none at all.
  return parsed || raw.arguments.trim() === "" ? call : { ...call, problem: BAD_ARGUMENTS };
}

/** Mistral takes nine letters or digits, and nothing else. */
function freshId(): string {
  return randomInt(36 ** 8, 36 ** 9).toString(36);
}
