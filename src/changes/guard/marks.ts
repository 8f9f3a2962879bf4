// What keeps a test from running, or from failing.
import type { Assertion } from "./assertions.js";
import type { Declaration } from "./declarations.js";
import type { WeakeningKind } from "./finding.js";
import {
  chainEnd,
  indentedEnd,
  joined,
  lineAt,
  seek,
  skip,
  statementEnd,
  textAt,
  tokensIn,
  within,
  written,
} from "./spans.js";
import type { Source, Span } from "./tokens.js";

export interface Mark {
  kind: WeakeningKind;
  line: number;
  text: string;
  conditional: boolean;
}

const MODIFIERS: readonly [WeakeningKind, RegExp][] = [
  ["focused_test", /^f(?:it|describe)\b|^[\w.]+\.only\b|[{,]only:(?!false)/],
  [
    "expected_failure",
    /^[\w.]+\.(?:fails|failing|fail|xfail)\b|expectedFailure|[{,]fails:true|^#\[should_panic/,
  ],
  ["expected_failure", /^@Test\((?:.*,)?expected(?:Exceptions)?=/],
  ["skipped_test", /^x\w+|^@?[\w.]*\b(?:skip\w*|todo|fixme|runIf)\b|[{,](?:skip|todo):(?!false)/],
  ["skipped_test", /^@[\w.]*\b(?:Disabled\w*|Ignore|Enabled\w+)\b|^@Test\(.*enabled=false/],
  ["skipped_test", /^#\[(?:ignore|cfg_attr\(.*,ignore|cfg\((?!test\)))/],
];
const CONDITIONAL = /(?:[iI]f|Unless|On[A-Z]\w*|cfg_attr)\((?![tT]rue[,)])|^#\[cfg\((?!any\(\)\))/;

export function modifierMarks(source: Source, { modifiers }: Declaration): Mark[] {
  return modifiers.flatMap((span) => {
    const text = joined(source, span.first, span.last);
    const kind = MODIFIERS.find(([, pattern]) => pattern.test(text))?.[0];
    return kind ? [markAt(source, kind, span, CONDITIONAL.test(text))] : [];
  });
}

const STARTS =
  /^(?:t|s|tb|ctx|context|this|self|test|pytest|raise|[aA]ssum\w+|process|sys|os|if|pytestmark|__test__|collect_ignore\w*|recover|catch_unwind|catch)$/;
const STATEMENTS: readonly [WeakeningKind, RegExp][] = [
  [
    "skipped_test",
    /^\w+\.(?:T\(\)\.)?(?:[sS]kip(?:f|Now|Test)?|todo|fixme|importorskip)\(|^pytest\.mark\.skip\w*\(/,
  ],
  [
    "skipped_test",
    /^raise(?:unittest\.)?SkipTest|^assume(?:True|False|That)\(|^__test__=False|^collect_ignore/,
  ],
  ["skipped_test", /^pytestmark=\[?pytest\.mark\.skip/],
  ["expected_failure", /^(?:pytestmark=\[?)?pytest\.(?:mark\.)?xfail/],
  ["early_return", /^(?:process|sys|os)\.[eE]xit\(0?\)|^if\(?(?:false|False|0)(?:\)|:|\{|&&)/],
  [
    "swallowed_assertion",
    /^recover\(\)\}|^catch_unwind\(|^catch\(\(?\w*\)?=>(?:\{\}|null|undefined)\)/,
  ],
];

/** Statements anywhere in a file, with the tokens at which they stand. */
export function statementMarks(source: Source, assertions: Assertion[]): (Mark & Span)[] {
  return source.tokens.flatMap(({ text }, first) => {
    const kind = kindAt(source, first, assertions);
    if (!kind) return [];

    const last = text === "try" ? first : text === "if" ? first + 3 : statementEnd(source, first);
    return [{ ...markAt(source, kind, { first, last }, false), first, last }];
  });
}

function kindAt(source: Source, index: number, assertions: Assertion[]): WeakeningKind | undefined {
  const word = textAt(source, index);

  if (word === "return") return isBareReturn(source, index) ? "early_return" : undefined;
  if (word === "try" || word === "with") {
    return swallows(source, index, assertions) ? "swallowed_assertion" : undefined;
  }
  if (!STARTS.test(word)) return undefined;

  const text = joined(source, index, index + 9);
  return STATEMENTS.find(([, pattern]) => pattern.test(text))?.[0];
}

function isBareReturn(source: Source, index: number): boolean {
  const value = joined(source, index + 1, statementEnd(source, index));
  const justFailed = /(?:Error|Fatal|[fF]ail)f?$/.test(
    textAt(source, (source.tokens[index - 1]?.partner ?? 0) - 1),
  );

  return !justFailed && /^(?:|None|undefined|Ok\(\(\)\)|done\(\)|t\.end\(\))$/.test(value);
}

/** Whether a block's assertions throw into a handler that carries on. */
function swallows(source: Source, index: number, assertions: Assertion[]): boolean {
  const isPython = source.language === "python";
  if (isPython && (source.tokens[index]?.indent ?? Infinity) > 40) return false;

  const last = isPython ? indentedEnd(source, index) : skip(source, index + 1);
  if (within(assertions, { first: index + 1, last: Math.min(last, index + 2000) }).length === 0)
    return false;
  if (textAt(source, index) === "with") {
    return /suppress\((?:Assertion|Base|Exception)/.test(
      joined(source, index, chainEnd(source, index + 1)),
    );
  }

  const open = seek(source, last + 1, isPython ? ":" : "{");
  const catches =
    source.language === "java"
      ? /^catch.*(?:Throwable|Assertion|\(Error)/
      : /^catch|^except(?::|.*(?:Assertion|\bException|BaseException)|Exception)/;
  if (open < 0 || !catches.test(joined(source, last + 1, open))) return false;

  const handler = {
    first: open,
    last: isPython ? indentedEnd(source, last + 1) : skip(source, open),
  };
  return !tokensIn(source, handler, 200).some(({ text }) =>
    /^(?:throw|raise|reject|done|fail|assert\w*|expect)$/.test(text),
  );
}

/** A build constraint takes a whole Go file out of the run. */
export function fileMarks({ language, comments }: Source): Mark[] {
  if (language !== "go") return [];

  return comments
    .filter(({ text }) => /^\/\/(?:go:| \+)build /.test(text))
    .slice(0, 1)
    .map(({ text, line }) => ({
      kind: "skipped_test",
      line,
      text,
      conditional: !text.includes("ignore"),
    }));
}

function markAt(source: Source, kind: WeakeningKind, span: Span, conditional: boolean): Mark {
  return { kind, line: lineAt(source, span.first), text: written(source, span), conditional };
}
