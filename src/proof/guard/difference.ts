// Which checks one test lost and gained, once rewordings are set aside.

import { demandsAsMuch } from "./demands.js";
import { without } from "./finding.js";
import type { Term } from "./terms.js";
import type { Check, Test } from "./test-file.js";

/** Names that the change takes out of the product's code, and names that it brings in. */
export interface Renames {
  from: ReadonlySet<string>;
  to: ReadonlySet<string>;
}

export interface Difference {
  old: Test;
  current: Test;
  lost: Check[];
  gained: Check[];
}

/** Comparing each check with each is quadratic, so it has a limit. */
const MOST_COMPARED = 50;
const MOST_ROWS = 200;

/** Words that say how a value is judged, as opposed to where it comes from. */
const JUDGING =
  /^(?:true|false|null|nil|none|undefined|not|ok|err|some|is|in|and|or|any|all)$|^(?:assert|to(?:be|have)|is_|not_?)|equal|same|match|contain|includ|throw|swith$/i;

export function isJudging(word: string): boolean {
  return JUDGING.test(word);
}

export function differenceOf(old: Test, current: Test, renames: Renames): Difference {
  let lost = old.checks;
  let gained = current.checks;

  /** A check without a key equals no other. */
  function cancel(keyOf: (check: Check, test: Test, other: Test) => string | undefined): void {
    const left = lost.map((check) => ({ check, key: keyOf(check, old, current) ?? "lost" }));
    const right = gained.map((check) => ({ check, key: keyOf(check, current, old) ?? "gained" }));

    lost = without(left, right, ({ key }) => key).map(({ check }) => check);
    gained = without(right, left, ({ key }) => key).map(({ check }) => check);
  }

  const isOwn = (name: string, test: Test, other: Test): boolean =>
    test.locals.has(name) && (test.name === undefined || !other.locals.has(name));

  cancel(({ terms }) => blanked(terms, () => false));

  // An expression was given a name, or a variable was inlined.
  cancel(({ terms }, test, other) => {
    const expanded = terms.flatMap(
      (term) => (isOwn(term.text, test, other) && test.locals.get(term.text)) || term,
    );
    return blanked(expanded, () => false);
  });

  // A variable or a part of the product was renamed.
  cancel(({ terms }, test, other) => {
    const names = test === old ? renames.from : renames.to;
    return blanked(terms, (name) => names.has(name) || isOwn(name, test, other));
  });

  // The same is demanded of a value that the test now fetches through a new variable.
  cancel(({ terms }, test, other) => {
    const demands = terms.filter(({ kind, text }) => kind !== "word" || isJudging(text));
    const hasLiteral = demands.some(({ kind }) => kind === "string" || kind === "number");
    const isRouted = test === old || terms.some(({ text }) => isOwn(text, test, other));

    return hasLiteral && isRouted ? blanked(demands, () => false) : undefined;
  });

  // It is put in another library's words, or is now stricter.
  const unclaimed = new Set(gained.slice(0, MOST_COMPARED));
  lost = lost.filter((check, index) => {
    const successor =
      index < MOST_COMPARED && [...unclaimed].find((it) => demandsAsMuch(it, check));
    return !(successor && unclaimed.delete(successor));
  });
  gained = gained.filter((check, index) => index >= MOST_COMPARED || unclaimed.has(check));

  const rows = gained.filter(({ form }) => form === "case").slice(0, MOST_ROWS);
  lost = lost.filter(
    (check) => check.form !== "case" || !rows.some((row) => extendsRow(row, check)),
  );

  return { old, current, lost, gained };
}

/** A table that gains a column keeps its cases. */
function extendsRow(row: Check, old: Check): boolean {
  let found = 0;
  for (const { text } of row.terms) if (text === old.terms[found]?.text) found++;

  const signs = ({ terms }: Check): number =>
    terms.filter(({ text }) => text === "-" || text === "!").length;
  return found === old.terms.length && signs(row) === signs(old);
}

function blanked(terms: Term[], isBlank: (name: string) => boolean): string {
  return terms.map(({ kind, text }) => (kind === "word" && isBlank(text) ? "_" : text)).join(" ");
}

/** The same for a check that moved to where the variables have other names. */
export function looseKey({ terms }: Pick<Check, "terms">, { locals }: Test): string {
  return blanked(terms, (name) => locals.has(name));
}
