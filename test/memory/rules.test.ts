import { expect, test } from "vitest";
import { codeAroundThread, revisedCode } from "../../src/memory/revised-code.js";
import { checkPattern, findViolations } from "../../src/memory/rules.js";

const revised = [
  { path: "src/a.js", objected: ["throw new Error(x);"], replacement: ["throw new BillError(x);"] },
];
const change = (path, ...texts) => ({
  path,
  added: texts.map((text, index) => ({ line: index + 1, text })),
});

test("a pattern that tells the objected code from its replacement is accepted with that evidence", () => {
  expect(checkPattern("new Error\\(", ["src"], revised).forbid).toEqual({
    pattern: "new Error\\(",
    objected: "throw new Error(x);",
    replacement: ["throw new BillError(x);"],
  });
});

test.each([
  ["Error\\(", [], "also matches the code that replaced it"],
  ["console\\.log", [], "matches no line"],
  ["new Error", ["lib/**"], "matches no line"],
  ["(?<=new) Error(", [], "not RE2 syntax"],
  [".", [], "ordinary code"],
  ["new Error|", [], "ordinary code"],
  ["a".repeat(201), [], "over 200"],
])("the pattern %s for %j is refused", (pattern, paths, why) => {
  expect(checkPattern(pattern, paths, revised).message).toContain(why);
});

test("only added lines in the lesson's paths break it, also for a pattern that would backtrack", () => {
  const lesson = { id: "L1", paths: ["src/**"], forbid: { pattern: "^(a+)+$" } };
  const changes = [
    change("src/x.js", `${"a".repeat(5000)}!`, "  aaa\r"),
    change("lib/x.js", "aaa"),
  ];

  expect(findViolations(changes, [lesson])).toEqual([{ lesson, path: "src/x.js", lines: [2] }]);
});

test("a thread's evidence is what was removed from its own hunk and file", () => {
  const revision = {
    forward: [change("a.js", "let x;"), change("b.js", "other")],
    backward: [change("a.js", "  var x;", "far away"), change("b.js", "var x;")],
  };
  const hunk = "@@ -1 +1,2 @@\n kept\n+  var x;";
  const evidence = [{ path: "a.js", objected: ["var x;"], replacement: ["let x;"] }];

  expect(revisedCode({ path: "a.js", hunk }, revision)).toEqual(evidence);
  expect(codeAroundThread({ path: "a.js", line: 2, hunk }, "kept\nlet x;")).toEqual(evidence);
  expect(codeAroundThread({ path: "a.js", line: 2, hunk }, "kept\nvar x;")).toEqual([]);
});
