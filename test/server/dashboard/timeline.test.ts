import { expect, test } from "vitest";
import { stampEvent } from "../../../src/domain/events.js";
import { entriesOf } from "../../../src/server/dashboard/views/timeline.js";

const rowOf = (body) => entriesOf([stampEvent(body, 1, 1)], false)[0];

test("signing names each commit's new id", () => {
  const ids = { ["a".repeat(40)]: "b".repeat(40), ["c".repeat(40)]: "d".repeat(40) };

  expect(rowOf({ type: "commits_signed", ids })).toMatchObject({
    title: "Signed by GitHub",
    gist: "aaaaaaa is now bbbbbbb, ccccccc is now ddddddd",
  });
});

test("changes that could not be saved are flagged", () => {
  expect(rowOf({ type: "snapshot_refused", message: "big.bin is too large." })).toMatchObject({
    gist: "big.bin is too large.",
    flag: { tone: "bad" },
  });
});

test.each([
  ['{"path": "a.js", "command": "npm test\\nls"}', "npm test", ["path", "command"]],
  ['{"path": 7}', "", ["path"]],
  ["null", undefined, ["Arguments"]],
  ['{"path": "a', undefined, ["Arguments"]],
])("a call with the arguments %s is shown", (json, gist, labels) => {
  const row = rowOf({ type: "tool_started", callId: "1", name: "tool", arguments: json });

  expect([row.gist, row.details.map(({ label }) => label)]).toEqual([gist, labels]);
});
