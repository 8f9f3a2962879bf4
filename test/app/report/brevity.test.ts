import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { answerNotice } from "../../../src/app/report/notices.js";
import { newPullBody } from "../../../src/app/report/pull-body.js";
import { pullReport } from "../../../src/app/report/pull-request.js";
import { runSummary } from "../../../src/app/report/run-summary.js";
import { briefStatus, finishedStatus } from "../../../src/app/report/status.js";
import { openPart, smallFix } from "./outcomes.js";

function bodyOf(outcome, showCost = true) {
  const facts = { issue: 1, requester: "maintainer", room: 60_000, showCost };
  return newPullBody(pullReport({ ...facts, rounds: [outcome], changes: outcome.work.changes }));
}

test("a one-line fix is one line on the issue, and its pull request says each thing once", () => {
  const outcome = smallFix();
  const open = openPart(bodyOf(outcome));

  expect(briefStatus("**Done.** Opened #2.", outcome)).toBe(
    "**Done.** Opened #2. Verified. 1 of 1 criterion proven.",
  );
  expect(open.length).toBeLessThanOrEqual(1200);
  expect(open).toMatch(/\*\*Verified.*skipped the first price.*Closes #1.*\*\*proven\*\* by/s);
  expect(open).not.toContain(outcome.plan.summary);
});

test.each([
  ["sentences", "It now starts the loop at zero. ".repeat(60)],
  ["paragraphs", "It starts at zero\n\n".repeat(60)],
  ["code", `\`\`\`js\n${"total([1, 2]);\n\n".repeat(60)}\`\`\`\n`],
])("a long description of %s is folded, and none of it is lost", (_, text) => {
  const body = bodyOf(smallFix(["proven"], {}, { account: `${text}The end.` }));

  expect(openPart(body).length).toBeLessThanOrEqual(1200);
  expect(body.match(/at zero|total\(\[/g)).toHaveLength(60);
  expect(body).toContain("The end.");
});

test.each([true, false])("with show_cost: %s, GitHub is told the cost or not", (show_cost) => {
  const { spent, ...rest } = smallFix();
  const independent = { tests: [{ name: "adds", guard: false }], spent };
  const outcome = { ...rest, spent, independent };
  const run = { id: "1", state: "finished", result: "published" };

  for (const text of [
    bodyOf(outcome, show_cost),
    finishedStatus("**Done.**", outcome, { show_cost }),
    finishedStatus("**No change.**", { ...outcome, work: undefined }, { show_cost }),
    runSummary(run, outcome, { show_cost }),
  ]) {
    expect(/\$\d|token/.test(text)).toBe(show_cost);
  }
});

test("an answer reads as Markdown, and stays inert", () => {
  const answer = [
    "It rounds in `format()`. Ask @acme/team, closes #7.",
    "| Input | Output |\n| --- | --: |\n| `1` | ![x](https://x.test/i) |\n| a \\| b | <img src=x> | more |",
    "1. First\n2. Second",
    `\`\`\`js\n${"if (a < b) return prices[0];\n".repeat(300)}\`\`\``,
  ].join("\n\n");
  const notice = answerNotice("maintainer", {
    ending: { kind: "unchanged" },
    account: answer,
    criteria: [],
    notes: [],
  });
  const tree = fromMarkdown(notice, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
  const [, prose, table, list, code] = tree.children;

  expect([prose, table, list, code].map(({ type }) => type)).toEqual([
    "paragraph",
    "table",
    "list",
    "code",
  ]);
  expect(table.children.map((row) => row.children.length)).toEqual([2, 2, 2]);
  expect(code.value).toBe("if (a < b) return prices[0];\n".repeat(300).trimEnd());
  expect(notice).not.toMatch(/\s@acme|closes #7|!\[x\]\(|<img|<details/);
  expect(notice).toContain("more");
});
