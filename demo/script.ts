// Building blocks for what the scripted model says.
import assert from "node:assert/strict";
import { call, type Reply, type Step } from "../test/support/scripted-model.js";

export const read = (path: string): Reply => call("read_file", { path });
export const runTests: Reply = call("run_command", { command: "npm test" });

export function replace(path: string, before: string, after: string): Reply {
  return call("apply_patch", { path, old_text: before, new_text: after });
}

export function commit(message: string): Step[] {
  return [call("plan_commit", { message }), call("commit_changes")];
}

/** Goes on only if the last tool really answered like this, so the script cannot drift from fact. */
export function having(result: RegExp, next: Reply): Step {
  return ({ last }) => {
    assert.match(last, result);
    return next;
  };
}
