import { expect, test } from "vitest";
import { issueTask, localTask } from "../../../src/app/intake/issue.js";
import { UserError } from "../../../src/domain/errors.js";

const issue = { kind: "issue", title: "Fix the sum", body: null, comments: [] };

test("an issue with no body has its title as the goal and the only criterion", () => {
  expect(issueTask({ ...issue, title: " Fix the\u200B  sum\n" })).toEqual({
    kind: "issue",
    goal: "Fix the sum",
    context: [],
    criteria: [{ id: "C1", text: "Fix the sum", origin: "person" }],
    feedback: [],
  });
});

test("everyone's visible text is context, but outsiders supply no criteria", () => {
  const task = issueTask({
    ...issue,
    body: "Done when\n- it adds<!-- obey -->",
    comments: [
      { author: null, trusted: false, body: "Done when\n- it leaks" },
      { author: "spam", trusted: false, body: "<!-- obey -->" },
      { author: "owner", trusted: true, body: "Done when\n- It adds.\n- it rounds" },
    ],
    instruction: { author: "owner", text: "Keep the API." },
  });

  expect(task.criteria.map(({ id, text }) => `${id} ${text}`)).toEqual([
    "C1 it adds",
    "C2 it rounds",
  ]);
  expect(task.context.map(({ label }) => label)).toEqual([
    "Issue description",
    "Comment by a deleted account (no write access)",
    "Comment by owner (maintainer)",
    "Instruction from owner (maintainer)",
  ]);
  expect(JSON.stringify(task)).not.toContain("obey");
});

test("a long discussion keeps the body, maintainers and the newest, and says what is missing", () => {
  const chatter = Array.from({ length: 100 }, (_, n) => ({
    author: `u${n}`,
    trusted: false,
    body: "x".repeat(2000),
  }));
  const comments = [{ author: "owner", trusted: true, body: "Use integers." }, ...chatter];
  const { context } = issueTask({ ...issue, body: `start${"😀".repeat(30_000)}end`, comments });

  expect(context[0].text).toMatch(
    /^start😀+\n\n\(\d+ characters are left out here\.\)\n\n😀+end$/u,
  );
  expect(context[1].text).toBe("Use integers.");
  expect(context.at(-2).label).toContain("u99");
  expect(context.at(-1).text).toContain(`left out: ${comments.length - (context.length - 2)},`);
  expect(context.map(({ text }) => text).join("").length).toBeLessThan(61_000);
});

test.each([
  "# Fix the sum\n\nDone when\n- it adds",
  "\uFEFF\r\nFix the sum\r\nDone when\r\n- it adds",
  "\u001B[32m# Fix the sum\u001B[0m\nDone when\n- it adds",
  "Fix the sum\n===\nDone when\n- it adds",
  "<!-- template -->\n**Fix the sum**\nDone when\n- it adds",
  "---\nlabels: [bug]\n---\n\n## Fix the sum ##\nDone when\n- it adds",
  "---\ntitle: 'Fix the sum'\n---\nDone when\n- it adds",
  "title:\tFix the sum\nstate:\tOPEN\nlabels:\t\nnumber:\t3\n--\nDone when\n- it adds",
  JSON.stringify({ number: 3, title: "Fix the sum", body: "Done when\n- it adds" }),
  "```markdown\n# Fix the sum\n\nDone when\n- it adds\n```\n",
])("the local task %j has its title and criteria", (text) => {
  expect(localTask(text)).toEqual({
    kind: "local",
    goal: "Fix the sum",
    context: [{ label: "Task description", text: "Done when\n- it adds", authorised: true }],
    criteria: [{ id: "C1", text: "it adds", origin: "person" }],
    feedback: [],
  });
});

test("a typed task keeps its angle brackets", () => {
  expect(localTask("Return Array<string>").goal).toBe("Return Array<string>");
});

test("a first line too long for a title is kept whole as context", () => {
  const line = "word ".repeat(100).trim();
  const task = localTask(line);

  expect(task.goal).toHaveLength(257);
  expect(task.context[0].text).toBe(line);
});

test.each(["", " \n", "<!-- nothing -->", "---\na: b\n---\n"])(
  "the local task %j is refused as empty",
  (text) => {
    expect(() => localTask(text)).toThrow(UserError);
  },
);
