import { expect, test } from "vitest";
import { closesIssue, issueBackground, linkedIssue } from "../../../src/app/intake/linked-issue.js";

test("a linked issue supplies criteria only if a writer wrote it", () => {
  const issue = { title: "Sums", body: "## Acceptance criteria\n- Right" };

  expect(linkedIssue("<!-- Fixes #1 -->\nSee #2. Closes #3")).toBe(3);
  expect(issueBackground(3, { ...issue, trusted: true }).inherited).toMatchObject([
    { text: "Right" },
  ]);
  expect(issueBackground(3, { ...issue, trusted: false }).inherited).toEqual([]);
});

test.each([
  ["Fixes #1", true],
  ["Closes #7, and resolves: #1.", true],
  ["fixed acme/app#1", true],
  ["Fixes https://github.com/acme/app/issues/1", true],
  ["Fixes #12", false],
  ["Refs #1", false],
  ["Fixes other/app#1", false],
  ["<!-- Fixes #1 -->", false],
  ["Write `Fixes #1` here", false],
])("whether %j closes issue 1: %s", (body, expected) => {
  const repository = { name: "acme/app", webUrl: "https://github.com/acme/app" };
  expect(closesIssue(body, repository, 1)).toBe(expected);
});
