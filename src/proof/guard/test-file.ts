// One version of a file, as the tests that it holds.

import { isTestPath } from "../../ecosystems/test-path.js";
import { lineAt, within, written } from "../../syntax/tree.js";
import { type Assertion, assertionsIn } from "./assertions.js";
import { byPosition, type Code, contains } from "./code.js";
import { type Condition, conditionsIn } from "./conditions.js";
import type { Declaration } from "./declarations.js";
import { fileMarks, type Mark, modifierMarks, statementMarks } from "./marks.js";
import { type Term, termsOf } from "./terms.js";
import { bindingsIn, literalOf, type Variables, variablesIn } from "./variables.js";

export interface Check extends Pick<Assertion, "form" | "terms"> {
  /** Its terms before any variable is replaced by its value. */
  plain: Term[];
  line: number;
  text: string;
  /** The condition in its test without which it does not run. */
  condition?: Condition;
}

/** A test, or what a test file has outside its tests, such as shared functions and tables. */
export interface Test {
  path: string;
  /** Absent for the part outside any test. */
  name?: string;
  groups: string[];
  line: number;
  lastLine: number;
  body: Term[];
  locals: Variables;
  checks: Check[];
  /** Its own, and those of the groups and the file around it. */
  marks: Mark[];
}

const MOST_SHARED_MARKS = 20;

export function testsIn(code: Code, declarations: Declaration[]): Test[] {
  const { path, language } = code;
  const assertions = assertionsIn(code);
  const statements = statementMarks(code, assertions, declarations);
  const bindings = bindingsIn(code, "variable").sort(byPosition);
  const conditionOf = conditionsIn(code, bindings);

  const owners: (Declaration | undefined)[] = new Array(code.leaves.length);
  for (const each of declarations) owners.fill(each, each.first, each.last + 1);
  const isOutside = ({ first }: { first: number }): boolean => owners[first]?.isGroup ?? true;

  const everywhere = fileMarks(code);
  const shared = statements
    .filter((each) => isOutside(each) && each.isShared)
    .slice(0, MOST_SHARED_MARKS);
  const outer = bindings.filter(isOutside);
  const named = new Map(outer.map(({ name, value }) => [name, value]));
  const modifiers = new Map(declarations.map((each) => [each, modifierMarks(code, each, named)]));
  const constants = variablesIn(code, outer, { first: 0, last: Infinity });

  function testOf(test: Declaration): Test {
    const own = within(assertions, test).filter(({ first }) => owners[first] === test);
    const locals = variablesIn(code, bindings, test);
    const condition = conditionOf(test.branch);
    const literalFor = (name: string) => literalOf(locals.has(name) ? locals : constants, name);

    return {
      path,
      name: test.name,
      groups: test.around.map(({ name }) => name),
      line: lineAt(code, test.title.first),
      lastLine: lineAt(code, test.last),
      body: termsOf(code, { first: test.title.last + 1, last: test.last }),
      locals,
      checks: own.map((assertion) => ({
        ...checkOf(code, assertion, assertion.form === "assertion" ? literalFor : undefined),
        condition: conditionOf(assertion.branch, test),
      })),
      marks: [
        ...everywhere,
        ...shared.filter(({ first }) => contains(owners[first] ?? test, test)),
        ...(condition ? [{ ...condition, kind: "skipped_test" as const }] : []),
        ...[...test.around, test].flatMap((each) => modifiers.get(each) ?? []),
        ...within(statements, test).filter(({ first }) => owners[first] === test),
      ],
    };
  }

  // In a source file, an assertion outside a test belongs to the product.
  const rest = isTestPath(path) ? assertions.filter(isOutside) : [];
  const outside: Test = {
    path,
    groups: [],
    line: 1,
    lastLine: 1,
    body: [],
    locals: constants,
    checks: rest.map((assertion) => checkOf(code, assertion)),
    marks: language.sharedSetUp?.test(path)
      ? statements.filter(({ kind }) => kind === "skipped_test" || kind === "expected_failure")
      : [],
  };

  return [...declarations.filter(({ isGroup }) => !isGroup).map(testOf), outside];
}

/** A variable with a fixed value stands for that value, so that changing it changes the check. */
function checkOf(
  code: Code,
  assertion: Assertion,
  literalFor?: (name: string) => Term | undefined,
): Check {
  const { form, first, text = written(code, assertion) } = assertion;
  const used = new Set<string>();

  const terms = assertion.terms.map((term) => {
    const literal = literalFor?.(term.text);
    if (literal) used.add(`${term.text} = ${literal.text}`);
    return literal ?? term;
  });
  const note = used.size > 0 ? ` with ${[...used].join(", ")}` : "";

  return { form, terms, plain: assertion.terms, line: lineAt(code, first), text: text + note };
}
