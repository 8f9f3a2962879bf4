import { expect, test } from "vitest";
import { readXmlReport } from "../../../src/ecosystems/shared/xml-report.js";

function resultsIn(xml, encoding = "utf8") {
  const { cases } = readXmlReport(Buffer.from(xml, encoding), "/workspace");
  return Object.fromEntries(cases.map(({ name, result }) => [name, result]));
}

const suite = (inside, attributes = "") =>
  `<testsuite name="s" ${attributes}>${inside}</testsuite>`;

test.each([
  ["an error", suite('<testcase name="a"><error/></testcase>'), { "s > a": "failed" }],
  ["a status", suite('<testcase name="a" status="notrun"/>'), { "s > a": "skipped" }],
  [
    "a failure that only the suite counts",
    suite('<testcase name="a"/>', 'failures="1"'),
    { "s > a": "passed", s: "failed" },
  ],
  [
    "a test that passed on a retry",
    suite('<testcase name="a"><flakyFailure/></testcase>', 'failures="1"'),
    { "s > a": "passed" },
  ],
  [
    "suites inside suites",
    `<testsuites>${suite(suite('<testcase name="a"/>'))}</testsuites>`,
    { "s > s > a": "passed" },
  ],
])("reads %s", (_, xml, results) => {
  expect(resultsIn(xml)).toEqual(results);
});

test("reads UTF-16 with a byte order mark", () => {
  const xml = `\uFEFF${suite('<testcase name="é"/>')}`;
  expect(resultsIn(xml, "utf16le")).toEqual({ "s > é": "passed" });
});
