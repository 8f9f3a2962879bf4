import fc from "fast-check";
import { expect, test } from "vitest";
import { commandSchema, parseCommand } from "../../src/intake/command.js";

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
  expect(parseCommand(body)).toEqual({ name, text });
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
  expect(parseCommand(body)).toBeUndefined();
});

test("a mistyped command gets a suggestion only when one is near", () => {
  expect(parseCommand("/forge aprove it")).toEqual({
    name: "unknown",
    typed: "aprove",
    suggestion: "approve",
  });
  expect(parseCommand("/forge rnu").suggestion).toBe("run");
  expect(parseCommand("/forge dance")).toEqual({ name: "unknown", typed: "dance" });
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
      expect(parseCommand([before, `${prefix} ${name}`, text].join(end))).toEqual({ name, text });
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
    expect(parseCommand(wrap(lines).join(end))).toBeUndefined();
  });
  fc.assert(property, seeded);
});

test("whatever follows the prefix, the result can be stored", () => {
  const property = fc.property(fc.string({ unit: "binary" }), (rest) => {
    const command = parseCommand(`/forge ${rest}`);
    expect(commandSchema.parse(JSON.parse(JSON.stringify(command)))).toEqual(command);
  });
  fc.assert(property, seeded);
});
