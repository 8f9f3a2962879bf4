// One version of a file, as the tests that it holds.
import { isTestPath } from "../test-path.js";
import { type Assertion, assertionsIn, type Term, termsOf } from "./assertions.js";
import { type Declaration, declarationsIn } from "./declarations.js";
import { fileMarks, type Mark, modifierMarks, statementMarks } from "./marks.js";
import { lineAt, within, written } from "./spans.js";
import type { Source } from "./tokens.js";
import { literalOf, type Variables, variablesIn } from "./variables.js";

export interface Check extends Pick<Assertion, "role" | "terms"> {
  line: number;
  text: string;
}

/** A test, or what a test file has outside its tests, such as shared functions and tables. */
export interface Test {
  path: string;
  /** Absent for the part outside any test. */
  name?: string;
  groups: string[];
  line: number;
  body: Term[];
  locals: Variables;
  checks: Check[];
  /** Its own, and those of the groups and the file around it. */
  marks: Mark[];
}

/** Whether the language's runner would look for tests in this file. */
function mayHoldTests(path: string, { language }: Source): boolean {
  if (language === "go") return path.endsWith("_test.go");
  return language === "rust" || isTestPath(path);
}

export function testsIn(path: string, source: Source): Test[] {
  if (!mayHoldTests(path, source)) return [];

  const isCollected = source.language !== "python" || /(?:^|\/)test[^/]*$|_tests?\.py$/.test(path);
  const declarations = isCollected ? declarationsIn(source) : [];
  const assertions = assertionsIn(source);
  const statements = statementMarks(source, assertions);

  const owners: (Declaration | undefined)[] = new Array(source.tokens.length);
  for (const each of declarations) if (!each.isGroup) owners.fill(each, each.first, each.last + 1);

  const shared = statements.filter(({ first }) => !owners[first] && appliesToFile(source, first));
  const everywhere = [...fileMarks(source), ...shared].slice(0, 20);
  const tests: Test[] = [];
  let around: { last: number; name: string; marks: Mark[] }[] = [];

  for (const each of declarations) {
    around = around.filter(({ last }) => last >= each.last);
    const groups = around.map(({ name }) => name);
    around.push({ last: each.last, name: each.name, marks: modifierMarks(source, each) });
    if (each.isGroup) continue;

    const own = within(assertions, each).filter(({ first }) => owners[first] === each);
    const locals = variablesIn(source, each);
    const lastCheck = own.at(-1)?.first ?? -1;
    const inside = within(statements, each).filter(
      ({ kind, first }) => owners[first] === each && (kind !== "early_return" || first < lastCheck),
    );

    tests.push({
      path,
      name: each.name,
      groups,
      line: lineAt(source, each.at),
      body: termsOf(source, { first: each.at + 1, last: each.last }).slice(1),
      locals,
      checks: own.map((assertion) =>
        checkOf(source, assertion, assertion.role === "assertion" ? locals : undefined),
      ),
      marks: [...everywhere, ...around.flatMap(({ marks }) => marks), ...inside],
    });
  }

  // In a Rust source file, an assertion outside a test belongs to the product.
  const rest = isTestPath(path) ? assertions.filter(({ first }) => !owners[first]) : [];
  tests.push({
    path,
    groups: [],
    line: 1,
    body: [],
    locals: variablesIn(source, { first: 0, last: rest.length > 0 ? source.tokens.length : 0 }),
    checks: rest.map((assertion) => checkOf(source, assertion)),
    marks: path.endsWith("conftest.py")
      ? statements.filter(({ kind }) => kind === "skipped_test")
      : [],
  });
  return tests;
}

/** A statement at the margin runs when the file loads. */
function appliesToFile(source: Source, index: number): boolean {
  return source.tokens[index]?.indent === 0;
}

/** A variable with a fixed value stands for that value, so that changing it changes the check. */
function checkOf(source: Source, assertion: Assertion, locals: Variables = new Map()): Check {
  const { role, first } = assertion;
  const used = new Set<string>();

  const terms = assertion.terms.map((term) => {
    const literal = literalOf(locals, term.text);
    if (literal) used.add(`${term.text} = ${literal.text}`);
    return literal ?? term;
  });
  const note = used.size > 0 ? ` with ${[...used].join(", ")}` : "";

  return { role, terms, line: lineAt(source, first), text: written(source, assertion) + note };
}
