// What an assertion demands, whichever library's words it uses.
import type { Meaning, Vocabulary } from "../../ecosystems/shared/guard.js";
import { VOCABULARIES } from "./knowledge.js";
import { isLiteral, type Term } from "./terms.js";
import type { Check } from "./test-file.js";

interface Demand {
  isNegated: boolean;
  isEquality: boolean;
  /** Of the equality, as an index of `EQUALITIES`. */
  strictness: number;
  /** All that is not the library's wording, in order. */
  operands: Term[];
}

const COMMON: Vocabulary["meanings"] = [
  ["assert"],
  ["! not", "not"],
  ["==", "equal"],
  ["!=", "not", "equal"],
];
const MEANINGS = new Map(
  [...COMMON, ...VOCABULARIES.flatMap(({ meanings }) => meanings)].flatMap(([words, ...meanings]) =>
    words.split(" ").map((word) => [word, meanings] as const),
  ),
);
const EQUALITIES: readonly Meaning[] = ["equal", "identical", "exact"];
const NULL: Term = { kind: "word", text: "null" };
const LONGEST = 100;

/** Whether `current` fails whenever `old` does, as far as their words show. */
export function demandsAsMuch(current: Check, old: Check): boolean {
  if (current.form !== "assertion" || old.form !== "assertion") return false;
  if (narrowsError(current.terms, old.terms)) return true;

  const [now, was] = [demandOf(current.terms), demandOf(old.terms)];
  return !!now && !!was && (isSame(now, was) || namesValue(now, was));
}

/** Undefined for one with several conditions, where it matters what each word applies to. */
function demandOf(terms: Term[]): Demand | undefined {
  const isCompound = terms.some(({ text }) => /^(?:&&|\|\||and|or)$/.test(text));
  if (isCompound || terms.length > LONGEST) return undefined;

  const meanings: Meaning[] = [];
  const operands: Term[] = [];

  for (const [index, term] of terms.entries()) {
    const own = MEANINGS.get(term.text);

    // Only Go's leading `if` is a part of the assertion.
    if (own && (index === 0 || term.text !== "if")) meanings.push(...own);
    else operands.push(term);
  }

  const times = (meaning: Meaning): number => meanings.filter((each) => each === meaning).length;
  const equalities = meanings.filter((each) => EQUALITIES.includes(each));
  if (equalities.length > 1 || times("null") > 1) return undefined;

  return {
    isNegated: times("not") % 2 === 1,
    isEquality: equalities.length === 1,
    strictness: times("null") > 0 ? 0 : EQUALITIES.indexOf(equalities[0] ?? "equal"),
    operands: times("null") > 0 ? [...operands, NULL] : operands,
  };
}

/** The two sides of an equality may change places. */
function isSame(now: Demand, was: Demand): boolean {
  if (now.isNegated !== was.isNegated || now.isEquality !== was.isEquality) return false;
  if (now.operands.length !== was.operands.length) return false;
  if (!now.isNegated && now.strictness < was.strictness) return false;

  const [left, right] = [textOf(now.operands), textOf(was.operands)];
  return now.isEquality ? `${left}${left}`.includes(right) : left === right;
}

/** What had only to be there, or to be truthy, must now equal a literal that is. */
function namesValue(now: Demand, was: Demand): boolean {
  const isPresence = was.isNegated && was.isEquality && was.operands.at(-1) === NULL;
  const isTruth = !was.isNegated && !was.isEquality;
  if (now.isNegated || !now.isEquality || !(isPresence || isTruth)) return false;

  const subject = textOf(isPresence ? was.operands.slice(0, -1) : was.operands);
  const isValue = (term: Term | undefined): boolean =>
    !!term &&
    (isLiteral(term) || /^true$/i.test(term.text)) &&
    (isPresence || !/^(?:""|[0.]+)$/.test(term.text));

  return (
    (isValue(now.operands.at(-1)) && textOf(now.operands.slice(0, -1)) === subject) ||
    (isValue(now.operands[0]) && textOf(now.operands.slice(1)) === subject)
  );
}

/** `toThrow()` that now says which error, or `raises(Error)` that now has a `match`. */
function narrowsError(now: Term[], was: Term[]): boolean {
  const isNarrowed =
    was.at(-1)?.text === "toThrow"
      ? was.at(-2)?.text !== "not"
      : was[0]?.text === "raises" && now[was.length]?.text === "match";

  return isNarrowed && textOf(now).startsWith(textOf(was));
}

function textOf(terms: Term[]): string {
  return terms.map(({ text }) => `\0${text}\0`).join("");
}
