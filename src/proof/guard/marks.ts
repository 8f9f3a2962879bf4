// What keeps a test from running, or from failing.
import type { MarkKind } from "../../ecosystems/shared/guard.js";
import {
  type Branch,
  joined,
  leavesIn,
  lineAt,
  type Span,
  within,
  written,
} from "../../syntax/tree.js";
import { byPosition, type Capture, type Code, captured, nearest } from "./code.js";
import type { Declaration } from "./declarations.js";

export interface Mark {
  kind: MarkKind;
  line: number;
  text: string;
  conditional: boolean;
}

export interface StatementMark extends Mark, Span {
  /** Whether it runs for every test of its group or file, if it stands in none. */
  isShared: boolean;
}

/** The first kind that matches counts. */
const KINDS: readonly MarkKind[] = [
  "focused_test",
  "expected_failure",
  "skipped_test",
  "early_return",
  "swallowed_assertion",
];

const CONDITIONAL =
  /(?:[iI]f|Unless|On[A-Z]\w*|cfg_attr)\((?![tT]rue[,)])|^#\[cfg\((?!any\(\)\))|^[a-z]+[A-Z]\w*$/;
const FAILS = /^[\w.()]*(?:Error|Fatal|[fF]ail)f?\(/;
const PASSES_ON = /^(?:throw|raise|reject|done|fail|assert\w*|expect)$/;

/** `named` has the file's own names for markers, such as a `slow` that skips. */
export function modifierMarks(
  code: Code,
  { modifiers }: Declaration,
  named: ReadonlyMap<string, Span | undefined>,
): Mark[] {
  return modifiers.flatMap((span) => {
    const own = joined(code, span);
    const value = own.startsWith("@") && named.get(own.slice(1));
    const text = value ? `@${joined(code, value)}` : own;
    const kind = KINDS.find((each) => code.language.modifiers[each]?.test(text));
    return kind ? [markAt(code, kind, span, CONDITIONAL.test(text))] : [];
  });
}

/** Statements anywhere in a file, in the order of the text. */
export function statementMarks(
  code: Code,
  assertions: Span[],
  declarations: Declaration[],
): StatementMark[] {
  const [functionOf, setUpOf] = [nearest(code, "function"), nearest(code, "set_up")];
  const modifiers = new Set(
    declarations.flatMap(({ modifiers }) => modifiers.flatMap(({ first }) => [first, first + 1])),
  );
  const isTestBody = testBodies(declarations);

  const statements = (kind: MarkKind, found: Capture[]): StatementMark[] =>
    found.map(({ branch, first, last, match }) => ({
      ...markAt(code, kind, { first, last }, false),
      ...(kind === "swallowed_assertion" && {
        line: lineAt(code, (branch.parent ?? branch).first),
      }),
      first,
      last,
      isShared:
        !match.marker &&
        (!functionOf(branch) || (kind !== "swallowed_assertion" && !!setUpOf(branch))),
    }));

  const calls = captured(code, "call");
  const exits = captured(code, "exit").filter((exit) => {
    const around = functionOf(exit.branch) ?? exit.branch.parent;
    // A test may check by calling a function of its own, which is no known assertion.
    const checks = around && isTestBody(around) ? calls : assertions;
    const later = { first: exit.last + 1, last: around?.last ?? 0 };

    return (
      (hasAny(assertions, later) || hasAny(checks, later)) &&
      !hasAny(assertions, exit) &&
      !followsFailure(code, exit.branch)
    );
  });

  return [
    ...KINDS.flatMap((kind) => statements(kind, captured(code, kind))),
    ...statements("early_return", exits).map((mark) => ({ ...mark, isShared: false })),
    ...statements("swallowed_assertion", swallowed(code, assertions)),
  ]
    .filter(({ first }) => !modifiers.has(first))
    .sort(byPosition);
}

function hasAny(sorted: Span[], span: Span): boolean {
  return within(sorted, span, 1).length > 0;
}

/** Tells whether a function is a test, or is handed to one. */
function testBodies(declarations: Declaration[]): (candidate: Branch) => boolean {
  const tests = new Set<Branch | undefined>(
    declarations.filter(({ isGroup }) => !isGroup).map(({ branch }) => branch),
  );
  return (candidate) =>
    tests.has(candidate) || (candidate.type !== "block" && tests.has(candidate.parent?.parent));
}

function followsFailure(code: Code, exit: Branch): boolean {
  const siblings = exit.parent?.children.slice(-20) ?? [];
  const previous = siblings.find(({ last }) => last === exit.first - 1);

  return previous !== undefined && FAILS.test(joined(code, previous));
}

/** The blocks whose assertions throw into a handler that carries on. */
function swallowed(code: Code, assertions: Span[]): Capture[] {
  return captured(code, "guarded").filter((block) => {
    const handler = block.match.handler?.[0];
    const passesOn =
      handler && leavesIn(code, handler, 200).some(({ text }) => PASSES_ON.test(text));

    return hasAny(assertions, block) && !passesOn;
  });
}

/** A build constraint takes a whole file out of the run. */
export function fileMarks({ language, comments }: Code): Mark[] {
  return comments
    .filter(({ text }) => language.buildConstraint?.test(text))
    .slice(0, 1)
    .map(({ text, line }) => ({
      kind: "skipped_test",
      line,
      text,
      conditional: !text.includes("ignore"),
    }));
}

function markAt(code: Code, kind: MarkKind, span: Span, conditional: boolean): Mark {
  return { kind, line: lineAt(code, span.first), text: written(code, span), conditional };
}
