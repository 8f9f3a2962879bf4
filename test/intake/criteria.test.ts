import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCriteria } from "../../src/intake/criteria.js";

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
