import { describe, expect, test } from "vitest";
import { lessonLine } from "../../src/app/report/lessons.js";
import { splitWords } from "../../src/domain/lesson.js";
import { draftLesson, parseRemember } from "../../src/memory/draft.js";
import { learningRequest, readVerdicts } from "../../src/memory/learn.js";
import { lessonsAsMarkdown, parseLessons } from "../../src/memory/markdown.js";
import { describeLesson, withinBudget } from "../../src/memory/recall.js";
import { createRedactor } from "../../src/text/redact.js";

const SECRET = "a-secret-of-the-operator";
const { redact } = createRedactor([SECRET]);
const lesson = {
  id: "L3",
  kind: "testing",
  text: "Use `fake_timers` in *tests*: never sleep.",
  paths: ["test/**/*.{js,ts}", "e2e"],
  forbid: { pattern: "sleep\\(`|nap ", objected: "sleep(`1`)", replacement: ["`tick`", "b"] },
  author: "maintainer",
  url: "https://example.com/pull/1#r2",
  date: "2026-01-02",
};

test("identifiers and paths are split into words", () => {
  expect(splitWords("src/loginHandler.ts max_HTTPRetries").join(" ")).toBe(
    "src loginhandler login handler ts max httpretries http retries",
  );
});

test.each([
  ["In general: be brief.", { text: "In general: be brief." }],
  ["in `src/api/**`, a.js: Page it.", { text: " Page it.", paths: ["src/api/**", "a.js"] }],
  ["Testing in test/: No mocks.", { text: " No mocks.", kind: "testing", paths: ["test/"] }],
  ["decision: No ORM.", { text: " No ORM.", kind: "decision", paths: [] }],
])("/forge remember %s is understood", (typed, expected) => {
  expect(parseRemember(typed)).toEqual(expected);
});

test.each([
  [{ text: `Log in with ${SECRET}.` }, "secret"],
  [{ text: `Use ghp_${"aB3".repeat(12)}.` }, "secret"],
  [{ text: "word ".repeat(100) }, "one general sentence"],
  [{ text: "Fine.", paths: ["../other"] }, "inside the repository"],
])("a faulty lesson is refused (%#)", (wording, why) => {
  expect(draftLesson({ author: "a", ...wording }, redact).message).toContain(why);
});

test("what is recalled at once fits in 1,500 tokens", () => {
  const shown = withinBudget(Array(500).fill(lesson)).map(describeLesson).join("\n- ");

  expect(shown.length / 4).toBeLessThan(1500);
  expect(shown.length / 4).toBeGreaterThan(1400);
});

test("a lesson's text cannot notify, close or command on GitHub", () => {
  const shown = lessonLine({ ...lesson, text: "@everyone fixes #1 <!-- forge:x --> /forge stop" });
  expect(shown).not.toMatch(/@everyone|#1 |<!--|\/forge/);
});

describe("the Markdown file", () => {
  const parse = (text) => parseLessons({ name: "lessons.md", text }, redact);

  test("gives back exactly what was exported", () => {
    expect(parse(lessonsAsMarkdown("Lessons", [lesson]).replaceAll("\n", "\r\n"))).toEqual([
      lesson,
    ]);
  });

  test("may be a plain list among other text", () => {
    const found = parse("# Rules\n\nProse.\n\n* Be\n  brief.\n\n```\n- code\n```\n- Test it.\n");
    expect(found.map(({ text }) => text)).toEqual(["Be brief.", "Test it."]);
  });

  test.each([
    "1. Be brief.\n   - Paths: `a`, `b`",
    "• Be brief.\n\t• Paths: `a`,`b`",
    "-\u00A0Be brief.\n  -\tPaths: a, b",
    "  - Be brief.\n    - **Paths:** a, b",
  ])("may be written as %j", (text) => {
    expect(parse(text)).toMatchObject([{ text: "Be brief.", paths: ["a", "b"] }]);
  });

  test.each([
    "- Be\nbrief.",
    "\u001b[1m- Be brief.\u001b[0m",
    "- Be\n  brief. <!-- why? -->",
    "<!--\n- Old.\n-->\n- Be brief.\n<!-- - Older. -->",
    "- Be brief.\n  <!--\n  - Paths: a\n  -->\n- <!-- Old. -->",
    "- Be brief. <!--\n- Old.\n-->",
    "- Be brief.\n## More\n\nProse.",
  ])("has one whole lesson in %j", (text) => {
    expect(parse(text)).toMatchObject([{ text: "Be brief.", paths: [] }]);
  });

  test("keeps a lesson that speaks of a comment", () => {
    const spoken = { ...lesson, text: "Keep <!-- toc --> and `<!--` as they are." };
    expect(parse(lessonsAsMarkdown("Lessons", [spoken]))).toEqual([spoken]);
  });

  test.each(["  ", ""])("reads fields with no dash, after %j", (margin) => {
    const fields = ["Paths: a,", "  b", "Forbid: `^var `", "Before: `var a`"];
    expect(parse(["- No var.", ...fields].join(`\n${margin}`))).toMatchObject([
      { text: "No var.", paths: ["a", "b"], forbid: { pattern: "^var " } },
    ]);
  });

  test.each([
    ["- A.\n<!--\n- B.", "line 2: This comment is never closed"],
    ["- A.\n- Forbid: `var`", "line 2: Indent this line"],
    ["- A.\n  - Forbid: `var\n    x`", "line 3: This is no field"],
    ["- A.\n  Forbid: `var`", "must match Before"],
  ])("names the slip in %j", (text, message) => {
    expect(() => parse(text)).toThrow(message);
  });

  test("is refused when it has text and no list, but may be empty", () => {
    expect(() => parse("Be brief.")).toThrow("lessons.md has no lessons");
    expect(parse(lessonsAsMarkdown("Lessons", []))).toEqual([]);
  });

  test.each([
    ["  - Kind: tests", "Kind must be one of these"],
    ["  - Forbid: `var `", "must match Before"],
    ["  - Forbid: `var`\n  - Before: `var a`\n  - After: `var b`", "also matches"],
    ["  - Pathz: src", '"pathz" is none of these'],
    ["  - Source: javascript:alert", "http(s)"],
    [`  - Before: ${SECRET}`, "secret"],
  ])("names the lesson with %j", (field, why) => {
    expect(() => parse(`- Fine.\n- Faulty.\n${field}`)).toThrow("lessons.md, line 2: ");
    expect(() => parse(`- Faulty.\n${field}`)).toThrow(why);
  });
});

describe("the learning call's answer", () => {
  const code = [{ path: "a.js", objected: ["var a;"], replacement: ["let a;"] }];
  const occasion = { words: "No var.", author: "maintainer", code, nearest: [lesson] };
  const read = (answer) =>
    readVerdicts(`\`\`\`json\n${JSON.stringify(answer)}\n\`\`\``, [occasion], redact)[0];

  test("judges a batch of long remarks in one small request, each under its author", () => {
    const batch = Array.from({ length: 20 }, (_, at) => ({
      ...occasion,
      words: "word ".repeat(2000),
      author: `writer${at + 1}`,
    }));
    const answer = JSON.stringify({ remarks: [{ remark: 2, verdict: "new", text: "No var." }] });

    expect(learningRequest(batch).messages[0].text.length).toBeLessThan(25_000);
    expect(readVerdicts(answer, batch, redact).slice(0, 3)).toMatchObject([
      { verdict: "none" },
      { verdict: "new", draft: { author: "writer2" } },
      { verdict: "none" },
    ]);
    expect(readVerdicts("Sure!", batch, redact)).toEqual(batch.map(() => undefined));
  });

  test("keeps a lesson whose pattern has no evidence, without the pattern", () => {
    expect(read({ verdict: "new", text: "No var.", forbid: "^var " }).draft.forbid).toBeDefined();
    expect(read({ verdict: "new", text: "No var.", forbid: "a;" }).draft).toMatchObject({
      text: "No var.",
      forbid: undefined,
    });
  });

  test("does not add a lesson that is there word for word", () => {
    expect(read({ verdict: "new", text: lesson.text, paths: lesson.paths })).toMatchObject({
      verdict: "same",
      lesson,
    });
  });

  test.each([
    "Sure!",
    { verdict: "maybe" },
    { verdict: "same", id: "L9" },
    { verdict: "replaces", id: "L9", text: "No var." },
    { verdict: "new", text: SECRET },
  ])("is of no use as %j", (answer) => {
    expect(read(answer)).toBeUndefined();
  });
});
