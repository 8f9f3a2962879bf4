import { expect, test } from "vitest";
import { compareLedgers, entriesOf, packLedger, unpackLedger } from "../../src/domain/ledger.js";
import { emptyLedger } from "../support/ledgers.js";

function ledgerOf(rows) {
  const tests = rows.map(([file, name, result]) => ({ file, name, result }));
  return { ...emptyLedger(), source: "report", entries: entriesOf(tests) };
}

test("an id has the file once, wherever the runner was started", () => {
  const { entries } = ledgerOf([
    ["web/a.test.js", "a.test.js > adds", "passed"],
    ["api/test_a.py", "api/test_a.py::test_adds", "passed"],
    ["b.test.js", "adds", "passed"],
    [undefined, "adds", "passed"],
    [undefined, "adds", "failed"],
  ]);

  expect(entries.map(({ id }) => id)).toEqual([
    "web/a.test.js > adds",
    "api/test_a.py::test_adds",
    "b.test.js > adds",
    "adds",
    "adds (occurrence 2)",
  ]);
});

test("a comparison accounts for each test, though two share a name", () => {
  const before = ledgerOf([
    ["a", "works", "failed"],
    ["b", "works", "passed"],
    ["b", "old", "failed"],
    ["b", "same", "passed"],
    ["b", "off", "passed"],
    ["b", "gone", "passed"],
  ]);
  const after = ledgerOf([
    ["a", "works", "passed"],
    ["b", "works", "failed"],
    ["b", "old", "failed"],
    ["b", "same", "passed"],
    ["b", "off", "skipped"],
    ["b", "new", "passed"],
  ]);

  expect(compareLedgers(before, after)).toMatchObject({
    mended: [{ id: "a > works" }],
    broken: [{ id: "b > works" }],
    stillFailing: [{ id: "b > old" }],
    stillPassing: [{ id: "b > same" }],
    skipped: [{ id: "b > off" }],
    lost: [{ id: "b > gone" }],
    added: [{ id: "b > new" }],
  });
});

test("a ledger is the same after storage, and damaged bytes are none", () => {
  const ledger = ledgerOf([
    ["a", "works", "failed"],
    ["a", "works", "passed"],
    [undefined, "é", "skipped"],
  ]);
  const bytes = packLedger(ledger);

  expect(unpackLedger(bytes)).toEqual(ledger);
  expect(unpackLedger(bytes.subarray(0, -9))).toBeUndefined();
});
