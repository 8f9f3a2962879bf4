import { expect, test } from "vitest";
import { filledTemplate } from "../../../src/app/report/template.js";

const fill = (template, facts = {}) =>
  filledTemplate(template, {
    summary: "SUMMARY",
    proof: "PROOF",
    facts: { issue: 7, draft: false, title: "fix(sums): count the first price", ...facts },
  });

const TEMPLATE = `<!-- Thanks! Usage: \`Fixes #<number>\`

## Testing
-->

#### What this PR does:
<!-- Say why -->
<!-- summary:start -->
<!-- summary:end -->

#### Which issue it fixes:
Fixes #

#### Does this introduce a user-facing change?
\`\`\`release-note

\`\`\`

#### How was it tested?

- [ ] I ran it
<!-- bot: keep -->
`;

test.each([
  ["LF", TEMPLATE],
  ["CRLF and a BOM", `\uFEFF${TEMPLATE.replaceAll("\n", "\r\n")}`],
])("a template with %s keeps its hints and markers, and has its blanks filled", (_, saved) => {
  expect(fill(saved)).toBe(
    TEMPLATE.replace("start -->\n", "start -->\n\nSUMMARY\n\n")
      .replace("Fixes #\n", "Fixes #7\n")
      .replace("release-note\n", "release-note\ncount the first price")
      .replace("tested?\n", "tested?\n\nPROOF\n")
      .trimEnd(),
  );
});

test.each([
  ["Closes # (issue)", "Closes #7"],
  ["Resolves: <!-- its number -->", "Resolves #7<!-- its number -->"],
  ["- [ ] closes #xxxx (put the number here)", "- [ ] closes #7"],
  ["```release-note\nNONE\n```", "```release-note\nNONE\n```"],
  ["```sh\n# Test it\nFixes #\n```", "```sh\n# Test it\nFixes #\n```"],
  [
    "<!-- changelog:start -->\n<!-- changelog:end -->",
    "<!-- changelog:start -->\ncount the first price\n<!-- changelog:end -->",
  ],
])("%j becomes %j", (template, filled) => {
  expect(fill(template)).toBe(`SUMMARY\n\nPROOF\n\n${filled}`);
});

test("a draft's blank closes no issue", () => {
  expect(fill("Fixes #", { draft: true })).toMatch(/Refs #7$/);
});

test("a title cannot leave its block, or act there", () => {
  const filled = fill("```release-note\n```", { title: "``` @team closes #1" });

  expect(filled).toMatch(/````release-note\n.*\n````$/);
  expect(filled).not.toMatch(/@team|closes #1/);
});
