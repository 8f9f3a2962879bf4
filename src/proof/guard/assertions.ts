// Finds what a test file checks: assertions, expected values and the rows of test tables.
import { type Branch, leavesIn, type Span, within, written } from "../../syntax/tree.js";
import { byPosition, type Capture, type Code, captured, itemsIn, textAt } from "./code.js";
import { type Term, termsOf } from "./terms.js";
import { bindingsIn } from "./variables.js";

export interface Assertion extends Span {
  form: "assertion" | "expected value" | "case";
  branch: Branch;
  /** What is checked and how, without punctuation, failure messages or a library's spelling. */
  terms: Term[];
  /** For a row that is only a part of its leaf. */
  text?: string;
}

/** The `parts` are what counts of it. */
type Found = Omit<Assertion, "terms"> & { parts?: Span[]; terms?: Term[] };

const NAMED = /^(?:assert|expect|verify|check)(?:[A-Z_]\w*)?$|^(?:debug|prop)_assert|^fail$/;
const EXPECTED_NAME = /^(?:want|expect)(?:ed|s)?(?:[A-Z_\d]\w*)?$|^EXPECTED/;
const TITLE = /^(?:(?:test)?name|desc|description|title|id)$/i;
const TABLE_NAME = /^(?:tests|tt|tcs|table|\w*[cC]ases|\w*CASES|\w+Tests)$/;

/** In the order of the text. What stands inside one is a part of it. */
export function assertionsIn(code: Code): Assertion[] {
  const asserting = [
    ...captured(code, "assertion").map((each) => statement(code, each)),
    ...captured(code, "call").flatMap((each) => call(code, each) ?? []),
  ].sort(byPosition);

  const testing = [...asserting, ...captured(code, "test")].sort(byPosition);
  const found = [...asserting, ...namedData(code), ...casesIn(code, testing)].sort(byPosition);
  const spellings = code.language.spellingsIn?.(code.text);
  let covered = -1;

  return found.flatMap(({ parts, terms, ...each }) => {
    if (each.first <= covered && each.text === undefined) return [];
    covered = Math.max(covered, each.last);

    const all = terms ?? (parts ?? [each]).flatMap((part) => termsOf(code, part));
    const own = each.form === "case" ? withoutTitle(all) : all;
    return {
      ...each,
      terms: own.map((term) => ({ ...term, text: spellings?.get(term.text) ?? term.text })),
    };
  });
}

/** A row's `name: "adds two prices"` checks nothing. */
function withoutTitle(terms: Term[]): Term[] {
  const index = terms.findIndex(
    ({ text }, at) =>
      TITLE.test(text) &&
      /^[:=]$/.test(terms[at + 1]?.text ?? "") &&
      /^".* /.test(terms[at + 2]?.text ?? ""),
  );
  return index < 0 ? terms : terms.toSpliced(index, 3);
}

function statement(code: Code, { branch, first, match }: Capture): Found {
  const message = match.message?.[0];
  if (!message) return { form: "assertion", branch, first, last: chainOf(code, branch).last };

  const hasSign = /^[,:]$/.test(textAt(code, message.first - 1));
  return { form: "assertion", branch, first, last: message.first - (hasSign ? 2 : 1) };
}

/** The whole of `name(arguments).member(arguments)…`. */
function chainOf(code: Code, start: Branch): Branch {
  let chain = start;

  while (chain.parent?.first === chain.first && /^\??\.$|^\($/.test(textAt(code, chain.last + 1))) {
    if (chain.parent.last === chain.last || chain.parent.type === "ERROR") break;
    chain = chain.parent;
  }
  return chain;
}

function call(code: Code, { branch, last, match }: Capture): Found | undefined {
  const first = startOfAssertion(code, match.name?.[0]?.first ?? branch.first);
  if (first === undefined) return undefined;

  const chain = chainOf(code, branch);
  const found: Found = { form: "assertion", branch, first, last: Math.max(last, chain.last) };
  const list = chain === branch ? match.arguments?.[0] : chain.children.at(-1);

  return list && textAt(code, list.first) === "("
    ? { ...found, parts: [{ first, last: list.first }, ...argumentsOf(code, list)] }
    : found;
}

/** The word of `owner.member.name` that makes a call an assertion. */
function startOfAssertion(code: Code, name: number): number | undefined {
  const isMember = (index: number): boolean => /^(?:\.|::)$/.test(textAt(code, index - 1));
  let first = name;
  while (isMember(first) && code.leaves[first - 2]?.kind === "word" && name - first < 8) first -= 2;

  for (let index = first; index <= name; index += 2) {
    const word = textAt(code, index);
    const owner = textAt(code, index - 1) === "." ? textAt(code, index - 2) : undefined;

    if (code.language.assertionCalls?.test(owner ? `${owner}.${word}` : word)) return index;
    // On some other object, such as Rust's `result.expect("…")`, these are ordinary methods.
    const isOrdinary = owner && !/^(?:self|this)$/.test(owner) && !word.includes("assert");
    const isData = index < name && !/^(?:assert|expect)$/.test(word);
    if (NAMED.test(word) && !isOrdinary && !isData) return index;
  }
  return undefined;
}

const ONE_VALUE =
  /^(?:assert|ok|notOk|true|false|(?:assert)?(?:True|False|Null|NotNull|IsNone|IsNotNone))$/;
const TWO_VALUES = /(?:equals?|same|_eq|_ne|^is|^not|^match|In)$/i;

/** Without the failure message. */
function argumentsOf(code: Code, list: Branch): Span[] {
  const name = textAt(code, list.first - (textAt(code, list.first - 1) === "!" ? 2 : 1));
  const needed =
    name === "fail" ? 0 : ONE_VALUE.test(name) ? 1 : TWO_VALUES.test(name) ? 2 : Infinity;

  const values = itemsIn(list).map((item) => ({ ...item, isText: isText(code, item) }));
  if (values.length <= needed) return values;

  return code.language.withoutMessage?.(values, needed, code.text) ?? values.slice(0, needed);
}

/** Whether a string stands in a value before any bracket does. */
function isText(code: Code, value: Span): boolean {
  const leaves = leavesIn(code, value, 20);
  const found = leaves.find(({ kind, text }) => kind === "string" || /^[([{]$/.test(text));

  return found?.kind === "string" || code.leaves[value.last]?.kind === "string";
}

/** Expected values and tables that are known by the name which they are given. */
function namedData(code: Code): Found[] {
  return [...bindingsIn(code, "variable"), ...bindingsIn(code, "label")].flatMap(
    ({ name, first, value }): Found[] => {
      if (!value) return [];
      if (TABLE_NAME.test(name)) return rowsOf(code, value);
      if (!EXPECTED_NAME.test(name) || isImport(code, value)) return [];

      const parts = [{ first, last: first }, value];
      return [{ form: "expected value", branch: value, first, last: value.last, parts }];
    },
  );
}

/** As in `const expect = require("chai").expect`. */
function isImport(code: Code, value: Span): boolean {
  return textAt(code, value.first) === "require" || textAt(code, value.last) === "expect";
}

/** A list that is looped over holds cases only if the loop tests something. */
function casesIn(code: Code, testing: Span[]): Found[] {
  const lists = captured(code, "cases").filter(
    ({ match: { loop } }) => !loop?.[0] || within(testing, loop[0]).length > 0,
  );

  const names = new Set(lists.map(({ first, last }) => first === last && textAt(code, first)));
  const named = bindingsIn(code, "variable").flatMap(({ name, value }) =>
    value && names.has(name) && isList(code, value) ? value : [],
  );

  return [
    ...[...lists.map(({ branch }) => branch), ...named].flatMap((list) => rowsOf(code, list)),
    ...captured(code, "case").map(({ branch, first, last }) => row(branch, { first, last })),
  ];
}

/** Written out, as opposed to computed. */
function isList(code: Code, { first, last, type }: Branch): boolean {
  return (
    /^[[(]$/.test(textAt(code, first)) &&
    /^(?:[\])}]|const)$/.test(textAt(code, last)) &&
    !/call|comprehension|generator/.test(type)
  );
}

function rowsOf(code: Code, value: Branch): Found[] {
  if (value.children.length === 0) return linesOf(code, value);
  if (/^[([{]$/.test(value.children[0]?.type ?? "")) {
    return itemsIn(value).map((item) => row(value, item));
  }

  // The list ends `[]T{…}` and `vec![…]`, and begins `[…] as const`.
  const inner = value.children.at(/^[)\]}]$/.test(textAt(code, value.last)) ? -1 : 0);
  return inner ? rowsOf(code, inner) : [];
}

/** The rows of a table that is written as one string. */
function linesOf(code: Code, branch: Branch): Found[] {
  const lines = written(code, branch).split("\n").slice(1, -1);

  return lines.map((text) => ({
    ...row(branch, branch),
    text,
    terms: [{ kind: "string", text: text.replace(/\s+/g, "") }],
  }));
}

function row(branch: Branch, { first, last }: Span): Found {
  return { form: "case", branch, first, last };
}
