import { expect, test } from "vitest";
import { newPullBody, peoplesText, updatedPullBody } from "../../../src/app/report/pull-body.js";

const LOG = "<details><summary>Output</summary>\n\n```text\nfailed\n```\n\n</details>";
const first = { summary: "Old verdict\n\nCloses #1", proof: `Old checks\n\n${LOG}\n\nOld cost` };
const second = { summary: "New verdict\n\nCloses #1", proof: "New checks" };
const third = { summary: "Last verdict", proof: "Last checks" };

const crlf = (text) => text.replaceAll("\n", "\r\n");
const lf = (text) => text.replaceAll("\r\n", "\n");
const endings = [
  ["LF", lf],
  ["CRLF", crlf],
];

test.each(endings)("a template with %s gets each part under its heading", (_, save) => {
  const template =
    "## Type of change\n- [ ] Fix\n\n## Description\n<!-- Say why -->\nFixes # (issue)\n\n## Testing\n\n## Checklist\n- [ ] I ran it\n";
  const body = newPullBody(first, save(template), { issue: 1, draft: false, title: "Mend" });

  expect(body).toMatch(
    /^## Type.*\[ \] Fix.*## Description.*Old verdict.*## Testing.*Old checks.*\[ \] I ran it$/s,
  );
  expect(body).toContain("<!-- Say why -->");
  expect(body).not.toContain("Fixes #");
});

test("a template with no fitting heading follows the report", () => {
  expect(newPullBody(first, "- [ ] I agree")).toMatch(/Old verdict.*Old checks.*I agree$/s);
});

test.each(endings)("text outside the slots stays byte for byte, with %s", (_, save) => {
  const [above, below] = [save("Above $&\n\n\n"), save("\n\nBelow  \n")];
  const updated = updatedPullBody(above + save(newPullBody(first)) + below, first, second);

  expect(lf(updated)).toBe(lf(above + newPullBody(second) + below));
  expect(updated.startsWith(above) && updated.endsWith(below)).toBe(true);
  expect(peoplesText(updated)).not.toContain("verdict");
});

test.each(endings)("text inside a slot survives whole and once, with %s", (_, save) => {
  const theirs =
    "<details><summary>Screenshots</summary>\n\n![a](a.png)\n\n```text\nmy log\n```\n\n</details>";

  for (const place of ["Closes #1", "Old checks", "Old cost"]) {
    const body = save(newPullBody(first).replace(place, `${place}\n\n${theirs}`));
    const updated = updatedPullBody(updatedPullBody(body, first, second), second, third);

    expect(lf(peoplesText(updated)).trim()).toBe(theirs);
    expect(updated).not.toMatch(/Old|New/);
  }
});

test("lines that a person deleted leave no litter, and deleted slots come back", () => {
  const shortened = newPullBody(first).replace("Old checks", "");

  expect(updatedPullBody(shortened, first, second)).toBe(newPullBody(second));
  expect(updatedPullBody("Mine.", first, second)).toBe(`Mine.\n\n${newPullBody(second)}`);
});

test("an update that is repeated after a crash changes nothing", () => {
  const updated = updatedPullBody(newPullBody(first), first, second);
  expect(updatedPullBody(updated, first, second)).toBe(updated);
});

test("a body with no room left is not touched", () => {
  const body = "x".repeat(65_500);
  expect(updatedPullBody(body, first, second)).toBe(body);
});
