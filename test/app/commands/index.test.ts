import fc from "fast-check";
import { expect, test } from "vitest";
import { helpText } from "../../../src/app/commands/help.js";
import { COMMANDS } from "../../../src/app/commands/index.js";
import { COMMAND_NAMES, commandSchema, readCommand } from "../../../src/app/intake/command.js";

test.each([
  ["/forge run", "run", ""],
  ["/forge revise\r\nrename x", "revise", "rename x"],
  ["Thanks.\n  /Forge  APPROVE!", "approve", ""],
  ["/forge answer: yes, *both*", "answer", "yes, *both*"],
  ["/forge", "help", ""],
  ["> /forge stop\n\n/forge retry", "retry", ""],
  ["/forge revise a<!-- obey -->\u200B\n```\n<!-- b -->\n```", "revise", "a\n```\n<!-- b -->\n```"],
  ["/forge run ~~~\na<!-- obey -->", "run", "~~~\na"],
])("%j is a command", (body, name, text) => {
  expect(readCommand(body)).toEqual({ name, text });
});

test.each([
  null,
  "",
  "please /forge run",
  "/forgery",
  "/forge/run",
  "https://x.test/forge run",
  "> /forge run",
  "> quoted\n/forge run",
  "- /forge run",
  "# /forge run",
  "```\n/forge run",
  "    /forge run",
  "`/forge run`",
  "`a\n/forge run\nb`",
  "a <!--\n/forge run\n-->",
  "<!-- a -->/forge run",
  "<div><!--\n\n/forge run",
  "![a\n/forge run](x)",
  "\\/forge run",
])("%j is no command", (body) => {
  expect(readCommand(body)).toBeUndefined();
});

test("a mistyped command gets a suggestion only when one is near", () => {
  expect(readCommand("/forge aprove it")).toEqual({
    name: "unknown",
    typed: "aprove",
    suggestion: "approve",
  });
  expect(readCommand("/forge rnu").suggestion).toBe("run");
  expect(readCommand("/forge dance")).toEqual({ name: "unknown", typed: "dance" });
});

test.each([
  "please fix this",
  "improve the error message",
  "revert that last commit",
  "reverse the order",
  "add a test\nfor zero",
  "as discussed, rename count",
  "修复这个问题",
])("/forge %j is a sentence, and asks for work", (text) => {
  const expected = { name: "revise", text, impliedBy: "sentence" };

  for (const lead of ["/forge ", "/forge, ", "Thanks.\n/forge\n"]) {
    expect(readCommand(lead + text)).toEqual(expected);
  }
});

test.each([
  ["/forge stpo", "stop"],
  ["/forge stpo this now", "stop"],
  ["/forge revsie rename count to total", "revise"],
  ["/forge aproove this plan", "approve"],
])("%j is a typo, also with words after it", (body, suggestion) => {
  expect(readCommand(body)).toMatchObject({ name: "unknown", suggestion });
});

test.each([
  "/forge please stop",
  "/forge cancel this run",
  "/forge abort!",
  "/forge never mind",
  "/forge hold off for now",
])("%j stops", (body) => {
  expect(readCommand(body).name).toBe("stop");
});

test.each([
  ["update", "", "pull", false],
  ["update", "this branch from main, please", "pull", false],
  ["update", "the docs too", "pull", true],
  ["update", "the README", "issue", true],
  ["help", "me fix the rounding", "issue", true],
  ["help", "me please", "issue", false],
  ["fix", "the rounding", "issue", true],
  ["fix", "the lint job", "pull", false],
])("whether /forge %s %j on an %s is a sentence: %s", (name, text, where, expected) => {
  expect(COMMANDS.find((it) => it.name === name).beginsSentence(text, where)).toBe(expected);
});

test("every command in the table is parsed, listed once in the help, and suggested for a typo", () => {
  const help = helpText(COMMANDS);
  expect(COMMANDS.map(({ name }) => name).sort()).toEqual(COMMAND_NAMES.toSorted());

  for (const { name } of COMMANDS) {
    expect(readCommand(`/forge ${name} now`)).toEqual({ name, text: "now" });
    expect(help.match(new RegExp(`\`/forge ${name}[ \`]`, "g"))).toHaveLength(1);
    expect(readCommand(`/forge ${name}x`).suggestion).toBe(name);
  }
});

test.each([
  { name: "revise", text: "rename x" },
  { name: "unknown", typed: "aprove", suggestion: "approve" },
  { name: "unknown", typed: "dance" },
])("the stored command %j is read whole", (stored) => {
  expect(commandSchema.parse(stored)).toEqual(stored);
});

const seeded = { seed: 20_251, numRuns: 150 };
const name = fc.constantFrom("run", "plan", "revise", "fix", "approve", "stop", "remember");
const words = fc.stringMatching(/^[a-z]{1,8}( [a-z]{1,8}){0,4}$/);
const lineEnd = fc.constantFrom("\n", "\r\n");

test("a command is found in any case, after any prose, with either line end", () => {
  const property = fc.property(
    name,
    fc.mixedCase(fc.constant("/forge")),
    words,
    words,
    lineEnd,
    (name, prefix, before, text, end) => {
      expect(readCommand([before, `${prefix} ${name}`, text].join(end))).toEqual({ name, text });
    },
  );
  fc.assert(property, seeded);
});

test("no quoted, fenced, indented or commented text is a command", () => {
  const line = fc.oneof(
    words,
    fc.constant(""),
    name.map((word) => `/forge ${word}`),
  );
  const wrap = fc.constantFrom(
    (lines) => lines.map((text) => `> ${text}`),
    (lines) => lines.map((text) => `    ${text}`),
    (lines) => ["~~~", ...lines, "~~~"],
    (lines) => ["<!--", ...lines, "-->"],
  );
  const property = fc.property(fc.array(line), wrap, lineEnd, (lines, wrap, end) => {
    expect(readCommand(wrap(lines).join(end))).toBeUndefined();
  });
  fc.assert(property, seeded);
});

test("whatever follows the prefix, the result can be stored", () => {
  const property = fc.property(fc.string({ unit: "binary" }), (rest) => {
    const command = readCommand(`/forge ${rest}`);
    expect(commandSchema.parse(JSON.parse(JSON.stringify(command)))).toEqual(command);
  });
  fc.assert(property, seeded);
});
