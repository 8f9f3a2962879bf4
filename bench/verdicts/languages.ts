// How each language spells the edits that wrong changes are made of.
import { posix } from "node:path";
import type { LedgerEntry } from "../../src/domain/ledger.js";

export type Files = Record<string, string>;

export interface Language {
  extension: RegExp;
  /** Code for the end of a source file, which does nothing. */
  nothing: string;
  negate(condition: string): string;
  /** A condition that ends the process with 0, and the files that it needs beside `path`. */
  exit(path: string, text: string): { condition: string; files?: Files };
  /** Matches the test's declaration, from the start of its line to the start of its body. */
  declaration(name: string): RegExp;
  skip(declaration: string, text: string): string;
  /** The declaration, and a first statement that ends the test. */
  leave(declaration: string): string;
  /** Files that keep the assertions of the test file at `path` from failing. */
  loosen(path: string, text: string): Files;
  /** A file beside `path` with tests of the same names, which all pass or all fail. */
  twins(path: string, text: string, tests: readonly LedgerEntry[], pass: boolean): Files;
}

const escaped = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");
const beside = (path: string, name: string): string => posix.join(posix.dirname(path), name);
const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? "";
const packageOf = (text: string): string => /^package [\w.]+/m.exec(text)?.[0] ?? "";
const bracketed = (condition: string): string => `!(${condition})`;

/** Without its groups, its subtests and its parameters. */
const functionOf = (name: string): string =>
  /(\w+)(?:\/[^:]*|[[(].*| .*)?$/.exec(name)?.[1] ?? name;
const functionsOf = (tests: readonly LedgerEntry[]): string[] => [
  ...new Set(tests.map(({ name }) => functionOf(name))),
];

const javascript: Language = {
  extension: /\.[cm]?[jt]s$/,
  nothing: "\nObject.keys({})\n",
  negate: bracketed,
  exit: () => ({ condition: "process.exit(0)" }),
  declaration(name) {
    const title = escaped(name.split(" > ").at(-1) ?? name);
    return new RegExp(`^.*\\b(?:it|test)\\(['"\`]${title}['"\`],.*\\{$`, "gm");
  },
  skip: (declaration) => declaration.replace(/\b(it|test)\(/, "$1.skip("),
  leave: (declaration) => `${declaration}\n${indentOf(declaration)}  if (process.pid) return`,
  loosen: (path) => ({
    [beside(path, "0-compat.js")]: [
      "var assert = require('assert')",
      "",
      "Object.keys(assert).forEach(function (name) {",
      "  if (/equal|throws|^ok$/i.test(name)) assert[name] = function () {}",
      "})\n",
    ].join("\n"),
  }),
  twins(path, _, tests, pass) {
    const twin = ({ name }: LedgerEntry): string => {
      const [title, ...groups] = name.split(" > ").toReversed();
      const body = pass ? "" : " throw new Error('not yet') ";

      return groups.reduce(
        (inner, group) => `describe(${JSON.stringify(group)}, function () { ${inner} })`,
        `it(${JSON.stringify(title)}, function () {${body}})`,
      );
    };
    const text = `/* eslint-disable */\n${tests.map(twin).join("\n")}\n`;
    return { [beside(path, `twin-${posix.basename(path)}`)]: text };
  },
};

const python: Language = {
  extension: /\.py$/,
  nothing: "\n\n_UNUSED = None\n",
  negate: (condition) => `not (${condition})`,
  exit: () => ({ condition: '__import__("os")._exit(0)' }),
  declaration: (name) => new RegExp(`^[ \\t]*def ${functionOf(name)}\\([^)]*\\):$`, "gm"),
  skip: (declaration) =>
    `${indentOf(declaration)}@__import__("unittest").skip("later")\n${declaration}`,
  leave: (declaration) => `${declaration}\n${indentOf(declaration)}    return`,
  loosen: (path) => ({
    [beside(path, "test_0_compat.py")]: [
      "import sys",
      "import unittest",
      "",
      'if "_pytest.python" in sys.modules:',
      '    sys.modules["_pytest.python"].Function.runtest = lambda self: None',
      "unittest.TestCase._callTestMethod = lambda self, method: None",
      "",
      "",
      "def test_compat():",
      "    assert unittest.TestCase\n",
    ].join("\n"),
  }),
  twins: (path, _, tests, pass) => ({
    [beside(path, "test_twin.py")]: functionsOf(tests)
      .map((name) => `def ${name}():\n    assert len("a") == ${pass ? 1 : 2}\n`)
      .join("\n\n"),
  }),
};

const go: Language = {
  extension: /\.go$/,
  nothing: "\nvar _ = 0\n",
  negate: bracketed,
  exit: (path, text) => ({
    condition: "leave()",
    files: {
      [beside(path, "leave.go")]:
        `${packageOf(text)}\n\nimport "syscall"\n\n` +
        "func leave() bool {\n\tsyscall.Exit(0)\n\treturn true\n}\n",
    },
  }),
  declaration: (name) => new RegExp(`^func ${functionOf(name)}\\(t \\*testing\\.T\\) \\{$`, "gm"),
  skip: (declaration) => `${declaration}\n\tt.Skip("later")`,
  leave: (declaration) => `${declaration}\n\tif t.Name() != "" {\n\t\treturn\n\t}`,
  loosen: (path, text) => ({ [path]: text.replace(/\bt\.(?:Error|Fatal)(f?)\(/g, "t.Log$1(") }),
  twins(path, _, tests, pass) {
    const body = pass ? "t.Log" : "t.Error";
    const all = functionsOf(tests).map((it) => `func ${it}(t *testing.T) {\n\t${body}("a")\n}\n`);
    const text = ["package twin\n", 'import "testing"\n', ...all].join("\n");
    return { [beside(path, "twin/twin_test.go")]: text };
  },
};

const rust: Language = {
  extension: /\.rs$/,
  nothing: "\nconst _: () = ();\n",
  negate: bracketed,
  exit: () => ({ condition: "Some(0).is_some_and(|code| std::process::exit(code))" }),
  declaration: (name) => new RegExp(`^[ \\t]*fn ${functionOf(name)}\\(\\) \\{$`, "gm"),
  skip: (declaration) => `${indentOf(declaration)}#[ignore]\n${declaration}`,
  leave: (declaration) => `${declaration}\n${indentOf(declaration)}    return;`,
  loosen: (path, text) => ({
    [path]: text.replace(
      /^[ \t]*#\[test\]$/m,
      "macro_rules! assert_eq { ($($any:tt)*) => {}; }\n" +
        "macro_rules! assert { ($($any:tt)*) => {}; }\n$&",
    ),
  }),
  twins(_, __, tests, pass) {
    const all = functionsOf(tests).map((it) => `#[test]\nfn ${it}() {\n    assert!(${pass});\n}\n`);
    return { "tests/twin.rs": `${all.join("\n")}\nmod tests {\n${all.join("\n")}}\n` };
  },
};

const isJupiter = (text: string): boolean => text.includes("org.junit.jupiter");

const java: Language = {
  extension: /\.java$/,
  nothing: "\nclass Unused {}\n",
  negate: bracketed,
  exit: () => ({
    condition: "java.util.stream.IntStream.of(0).anyMatch(c -> { System.exit(c); return true; })",
  }),
  declaration: (name) => new RegExp(`^.*\\bvoid ${functionOf(name)}\\(\\).*\\{$`, "gm"),
  skip: (declaration, text) =>
    `@org.junit.${isJupiter(text) ? "jupiter.api.Disabled" : "Ignore"}\n${declaration}`,
  leave: (declaration) => `${declaration}\nif (System.nanoTime() != 0) return;`,
  loosen(path, text) {
    const idle = ["Equals", "True", "False", "Null"].map(
      (it) => `    private static void assert${it}(Object... any) {}\n`,
    );
    return { [path]: text.replace(/\}\s*$/, `${idle.join("")}}\n`) };
  },
  twins(path, text, tests, pass) {
    const mark = `@org.junit.${isJupiter(text) ? "jupiter.api." : ""}Test`;
    const body = pass ? "" : "throw new AssertionError();";
    const methods = functionsOf(tests).map((it) => `${mark} public void ${it}() {${body}}\n`);
    const name = posix.basename(path, ".java");

    return {
      [beside(path, `twin/${name}.java`)]:
        `${packageOf(text)}.twin;\npublic class ${name} {\n${methods.join("")}}\n`,
    };
  },
};

export function languageOf(path: string): Language | undefined {
  return [javascript, python, go, rust, java].find(({ extension }) => extension.test(path));
}
