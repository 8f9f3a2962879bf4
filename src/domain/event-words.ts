// What the terminal and the dashboard both say of a run's events.

import { isRecord, parseJson } from "../text/json.js";
import { firstLine } from "../text/words.js";
import type { RunEvent } from "./events.js";

const TELLING_ARGUMENTS = ["command", "query", "path", "message", "summary", "id", "task", "name"];

/** Why the completion gate refused. */
export const UNFINISHED: Record<Extract<RunEvent, { type: "gate_refused" }>["reason"], string> = {
  uncommitted: "uncommitted work remains",
  merge: "the merge is not committed",
  feedback: "feedback is not answered",
  checks: "checks fail",
  rewritten: "the checks change tracked files",
  unproven: "criteria are not proven",
  unexplained: "a change to the tests has no reason",
  disagreement: "independent tests disagree",
};

/** The first line of the argument that says most about a tool call. Empty if there is none. */
export function callGist(json: string): string {
  const values = parseJson(json);
  if (!isRecord(values)) return "";

  const texts = TELLING_ARGUMENTS.map((name) => values[name]);
  return firstLine(texts.find((it) => typeof it === "string") ?? "");
}
