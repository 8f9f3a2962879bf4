import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCriteria } from "../../../src/app/intake/criteria.js";
import { issueTask } from "../../../src/app/intake/issue.js";

test("every style of heading, list and line end gives the same criteria", () => {
  const title = fc.constantFrom(
    "Acceptance criteria",
    "ACCEPTANCE CRITERIA",
    "Done when",
    "Definition of Done",
    "Requirements",
    "驗收標準",
    "验收标准",
    "受け入れ条件",
    "Critères d’acceptation",
    "Критерии приёмки",
    "✅ Acceptance Criteria (AC)",
  );
  const heading = fc.constantFrom(
    (t) => `## ${t}`,
    (t) => `### ${t}:`,
    (t) => `**${t}**`,
    (t) => `**${t}:**`,
    (t) => `__${t}__:`,
    (t) => t,
    (t) => `${t}:`,
    (t) => `${t}：`,
  );
  const marker = fc.constantFrom("- ", "* ", "1. ", "1) ", "- [ ] ", "- [x] ", "• ", "1、", "[ ] ");
  const criteria = fc.uniqueArray(fc.stringMatching(/^(`[a-z]{1,5}\(\)`|it) returns [0-9]{1,3}$/), {
    minLength: 1,
    maxLength: 4,
  });
  const gap = fc.constantFrom([], [""]);
  const end = fc.constantFrom("\n", "\r\n");

  const property = fc.property(
    title,
    heading,
    heading,
    marker,
    criteria,
    gap,
    end,
    (title, heading, next, marker, criteria, gap, end) => {
      const items = criteria.map((text) => marker + text);
      const lines = [
        "It breaks.",
        ...gap,
        heading(title),
        ...gap,
        ...items,
        ...gap,
        next("Notes"),
        ...gap,
        "- a note",
      ];

      expect(parseCriteria(lines.join(end))).toEqual(criteria);
    },
  );
  fc.assert(property, { seed: 20_252, numRuns: 400 });
});

test.each([
  ["nested items count", "Done when\n- a\n  - b\n- c", ["a", "b", "c"]],
  [
    "a lead-in begins its nested items",
    "Done when\n- Fails on:\n  - a\n  - b",
    ["Fails on: a", "Fails on: b"],
  ],
  ["a list that is indented by a tab counts", "## Done when\n\n\t- a\n\t- [ ] b", ["a", "b"]],
  ["indented code is none", "## Done when\n\n    - a\n    b()\n\n- c", ["c"]],
  ["indented boxes are no task list", "It prints:\n\n    - [ ] a", []],
  ["a wrapped item is one", "Done when\n- a\n  B\nc", ["a B c"]],
  ["an underlined heading counts", "Done when\n---\n- a\n\nNotes\n---\n- b", ["a"]],
  ["an introduction is no criterion", "## Done when\nAll of these things hold:\n- a", ["a"]],
  ["a criterion may share the heading's line", "**Done when:** it prints 3", ["it prints 3"]],
  ["a heading may follow another list", "Steps:\n- x\nAcceptance criteria:\n- a", ["a"]],
  [
    "a form's plain lines count",
    "### Acceptance criteria\n\nIt adds\nIt logs\n\n### Logs\n\nx",
    ["It adds", "It logs"],
  ],
  ["a form's empty field is none", "### Acceptance criteria\n\n_No response_", []],
  ["fenced and quoted lists are none", "## Done when\n```\n- x\n```\n> - y\n\n- a", ["a"]],
  ["a fenced or quoted heading is none", "```\n## Done when\n```\n> Done when\n\n- x", []],
  ["hidden items are none", "## Done when\n<!--\n- x\n-->\n- a<!-- y -->", ["a"]],
  ["a heading that only has the word is none", "## Update requirements.txt\n- x", []],
  [
    "a form's declarations are none",
    "### Requirements\n- [x] I searched existing issues\n- [ ] I agree to follow the Code of Conduct",
    [],
  ],
  ["a criterion may speak in the first person", "Done when\n- [ ] I can log in", ["I can log in"]],
  [
    "a bare task list gives its open work",
    "Please:\n- [ ] a\n- [x] b\n- c\n- [ ] I searched existing issues",
    ["a"],
  ],
  ["a form's choices are no task list", "### Platforms\n- [x] Linux\n- [ ] Windows", []],
  ["a criteria section wins over a task list", "- [ ] x\n\n## Done when\n- a", ["a"]],
])("%s", (_, markdown, criteria) => {
  expect(parseCriteria(markdown)).toEqual(criteria);
});

test.each([
  ["### Checklist\n\n- [ ] 1. I searched first.\n- [ ] 2. The bug is still there.", ["Title"]],
  ["### Checklist\n\n- [ ] 1. Logs are attached\n- [ ] 2. Steps are given", ["Title"]],
  ["### Checklist\n\n- [ ] Logs are attached\n\n### Version\n\n1.2", ["Title"]],
  ["## Checklist\n1. [x] Tried the latest version\n2. [ ] Logs are attached", ["Title"]],
  ["### Checklist\n\n- [ ] Add a flag\n- [ ] Document it", ["Add a flag", "Document it"]],
  [
    "### Expected behaviour\r\n\r\nIt adds,\r\nand logs.\r\n\r\n### Logs\r\n\r\nx",
    ["It adds, and logs."],
  ],
  ["**Expected behavior**\n- It adds\n- It logs\n\n**Actual**\n- No", ["It adds", "It logs"]],
  ["### What did you expect to happen?\n\nIt returns 4", ["It returns 4"]],
  ["**Expected:** it returns 4\n**Actual:** it returns 0", ["it returns 4"]],
  ["Expected result:\nIt returns 4\n\nActual result:\nIt returns 0", ["It returns 4"]],
  ["### Expected behaviour\n\n_No response_", ["Title"]],
  ["### Expected behaviour\n\nIt prints:\n```\n4\n```", ["Title"]],
  ["Expected: 4", ["Title"]],
  ["## Expected behavior\nA clear and concise description of what you expected.", ["Title"]],
  ["## Expected behaviour\nIt adds\n## Done when\n- it logs", ["it logs"]],
])("the report %j has the criteria %j", (body, expected) => {
  const { criteria } = issueTask({ kind: "issue", title: "Title", body, comments: [] });
  expect(criteria.map(({ text }) => text)).toEqual(expected);
});

test.each([
  "## Checklist\n- [ ] 1. Reproduced on main\n- [ ] 2. Provided logs\n## Expected\nIt adds up",
  "**Checklist**\n- [ ] Read the FAQ\n- [ ] Tried the latest release\n- [ ] Added an example\n\n**Version**\n2",
  "### Requirements\n\n- [x] Searched the tracker\n- [x] Running the latest version",
])("a bug report's own boxes are no criteria: %j", (body) => {
  expect(parseCriteria(body)).toEqual([]);
});
