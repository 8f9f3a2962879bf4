// Finds what a test file checks: assertions, expected values and the rows of test tables.
import {
  chainEnd,
  itemsIn,
  joined,
  seek,
  skip,
  statementEnd,
  statementStart,
  textAt,
  tokensIn,
} from "./spans.js";
import type { Source, Span, Token } from "./tokens.js";

export interface Assertion extends Span {
  role: "assertion" | "expected value" | "case";
  /** What is checked and how, without punctuation, failure messages or a library's spelling. */
  terms: Term[];
}

export type Term = Pick<Token, "kind" | "text">;

const NAMED =
  /^(?:assert|expect|verify|check)(?:[A-Z_]\w*)?$|^(?:debug|prop)_assert|^require$|^fail$/;
const TAP_OBJECT = /^(?:t|tt|ct|tap|test)$/;
const TAP_METHOD =
  /^(?:ok|not\w*|is\w*|true|false|truthy|falsy|\w*[eE]quals?|\w*[sS]ame|match\w*|has\w*|throws\w*|doesNot\w+|rejects|resolve\w+|type|error|snapshot|regex)$/;
const EXPECTED_NAME = /^(?:want|expect)(?:ed|s)?(?:[A-Z_\d]\w*)?$/;
const TABLE_NAME = /^(?:tests|tt|tcs|table|\w*[cC]ases|\w*CASES|\w+Tests)$/;
const TABLE_CALL = /^(?:parametrize|each|CsvSource|ValueSource)$/;

export function assertionsIn(source: Source): Assertion[] {
  const found: Assertion[] = [];
  let covered = -1;

  for (const [index, token] of source.tokens.entries()) {
    if (token.kind !== "word" || index <= covered) continue;

    const assertion = assertionAt(source, index);
    const here = assertion ? [assertion] : dataAt(source, index);

    for (const each of here) found.push(each);
    covered = here.at(-1)?.last ?? covered;
  }
  return found.sort((one, other) => one.first - other.first);
}

function assertionAt(source: Source, index: number): Assertion | undefined {
  const [before, word, next] = [
    textAt(source, index - 1),
    textAt(source, index),
    textAt(source, index + 1),
  ];
  const { language } = source;

  if (word === "assert" && (language === "python" || language === "java")) {
    const last = statementEnd(source, index);
    const message = tokensIn(source, { first: index, last }).findIndex(
      ({ text, parent }) =>
        text === (language === "java" ? ":" : ",") && parent === source.tokens[index]?.parent,
    );
    return make(source, "assertion", {
      first: index,
      last: message < 0 ? last : index + message - 1,
    });
  }

  if (language === "go" && word === "if") return goCondition(source, index);

  if (language === "js" && word === "should" && before === ".") {
    return make(source, "assertion", {
      first: statementStart(source, index),
      last: chainEnd(source, index),
    });
  }

  const isCall =
    (NAMED.test(word) && (word !== "require" || language === "go")) ||
    (language === "js" && word === "require" && callsAssertModule(source, index)) ||
    (language === "python" && /^(?:raises|warns)$/.test(word)) ||
    (language === "js" &&
      before === "." &&
      TAP_METHOD.test(word) &&
      TAP_OBJECT.test(textAt(source, index - 2)));
  if (!isCall || /^(?:function|def|fn|func|void)$/.test(before)) return undefined;
  // On some other object, such as Rust's `result.expect("…")`, these are ordinary methods.
  if (
    before === "." &&
    /^(?:expect|check|verify|fail)/.test(word) &&
    !/^(?:self|this|Mockito|Assert\w*|pytest|chai)$/.test(textAt(source, index - 2))
  ) {
    return undefined;
  }

  const last = chainEnd(source, index);
  const isCalled = "(.!".includes(next) && joined(source, index, last).includes("(");
  return isCalled && textAt(source, last + 1) !== "{"
    ? call(source, { first: index, last })
    : undefined;
}

/** `require("assert").equal(…)`, as opposed to an import that only names the module. */
function callsAssertModule(source: Source, index: number): boolean {
  const isAssert = /^["']?(?:node:)?assert(?:\/strict)?["']?$/.test(textAt(source, index + 2));
  return isAssert && /^[.\w]*\(/.test(joined(source, index + 4, chainEnd(source, index)));
}

/** Go's assertion is a condition whose block fails the test. */
function goCondition(source: Source, first: number): Assertion | undefined {
  let open = seek(source, first, "{");
  // A composite literal's brace touches its type, where a block's follows a space.
  if (open > 0 && source.tokens[open - 1]?.end === source.tokens[open]?.start) {
    open = seek(source, skip(source, open) + 1, "{");
  }
  if (open < 0) return undefined;

  const fails = tokensIn(source, { first: open, last: skip(source, open) }, 60).some(
    ({ text, parent }, offset) =>
      parent === open &&
      /^(?:Error|Fatal|Fail)(?:f|Now)?$/.test(text) &&
      /^(?:t|b|tb|tt|\))$/.test(textAt(source, open + offset - 2)),
  );
  return fails ? make(source, "assertion", { first, last: open - 1 }) : undefined;
}

const ONE_VALUE =
  /^(?:assert|ok|notOk|true|false|(?:assert)?(?:True|False|Null|NotNull|IsNone|IsNotNone))$/;
const TWO_VALUES = /(?:equals?|same|_eq|_ne|^is|^not|^match|In)$/i;

function call(source: Source, span: Span): Assertion {
  const open = source.tokens[span.last]?.partner ?? span.last;
  const name = textAt(source, textAt(source, open - 1) === "!" ? open - 2 : open - 1);
  const needed =
    name === "fail" ? 0 : ONE_VALUE.test(name) ? 1 : TWO_VALUES.test(name) ? 2 : Infinity;

  const values = itemsIn(source, open);
  if (values.length <= needed || source.language === "go") return make(source, "assertion", span);

  // JUnit 4 takes the failure message first. Everything else takes it last.
  const isText = (value?: Span): boolean =>
    Boolean(
      value &&
        tokensIn(source, value, 20).some(
          ({ kind, parent }) => kind === "string" && parent === open,
        ),
    );
  const leads =
    source.language === "java" &&
    isText(values[0]) &&
    !source.text.slice(0, 10_000).includes("junit.jupiter");
  const isMessage = source.language !== "java" || isText(values.at(-1));
  const kept = leads ? values.slice(1) : isMessage ? values.slice(0, needed) : values;

  const parts = [{ first: span.first, last: open }, ...kept];
  return { ...span, role: "assertion", terms: parts.flatMap((part) => termsOf(source, part)) };
}

function dataAt(source: Source, index: number): Assertion[] {
  const [word, next] = [textAt(source, index), textAt(source, index + 1)];
  const isAssigned = next === "=" || next === ":=";

  if (isAssigned && EXPECTED_NAME.test(word)) {
    const isArgument = textAt(source, source.tokens[index]?.parent ?? -1) === "(";
    const last = isArgument ? chainEnd(source, index + 2) : statementEnd(source, index);
    return [make(source, "expected value", { first: index, last })];
  }

  let list = -1;
  if (TABLE_CALL.test(word) && next === "(") {
    const bracket = seek(source, index + 2, "[", "{", "(", ")");
    const names = word === "parametrize" && itemsIn(source, index + 1)[1];
    list = names ? names.first : bracket;
  } else if (
    source.language === "go" &&
    word === "struct" &&
    /\]$/.test(textAt(source, index - 1))
  ) {
    list = skip(source, index + 1) + 1;
  } else if (
    isAssigned &&
    TABLE_NAME.test(word) &&
    !joined(source, index, index + 7).includes("struct")
  ) {
    list = source.tokens[statementEnd(source, index)]?.partner ?? -1;
  }

  return list > index ? itemsIn(source, list).map((row) => make(source, "case", row)) : [];
}

function make(source: Source, role: Assertion["role"], span: Span): Assertion {
  return { ...span, role, terms: termsOf(source, span) };
}

const PUNCTUATION = /^(?:[()[\]{},;.\\]|const|let|var|await|async|function|=>)$/;
const SPELLINGS: Readonly<Record<string, string>> = {
  "===": "==",
  "!==": "!=",
  strictEqual: "equal",
  deepStrictEqual: "deepEqual",
  toStrictEqual: "toEqual",
  toBe: "toEqual",
  toThrowError: "toThrow",
  toBeCalled: "toHaveBeenCalled",
  toBeCalledWith: "toHaveBeenCalledWith",
  assertEquals: "assertEqual",
};

export function termsOf(source: Source, span: Span): Term[] {
  return tokensIn(source, span)
    .filter(({ text }) => !PUNCTUATION.test(text))
    .map(({ kind, text }) => ({
      kind,
      text: Object.hasOwn(SPELLINGS, text) ? (SPELLINGS[text] ?? text) : text,
    }));
}
