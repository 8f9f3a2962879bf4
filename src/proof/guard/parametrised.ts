// A check whose values moved into a table of cases asks what it asked before.
import type { Term } from "./terms.js";
import type { Check, Test } from "./test-file.js";
import type { Variables } from "./variables.js";

/** The assertions that a test gained, and the rows that could feed them. */
export interface Table {
  test: Test;
  assertions: Check[];
  rows: Check[];
  /** What the file declares outside its tests, such as the variables of a loop around them. */
  outer: Variables;
}

const MOST_ASSERTIONS = 20;
const MOST_ROWS = 200;
const LONGEST = 80;
/** The ways to divide one assertion among another's variables that are tried. */
const MOST_STEPS = 2000;

export function isParametrised(check: Check, old: Test, tables: Table[]): boolean {
  // `expected = 3` is no check by itself: the assertion that uses it is.
  if (check.form === "expected value") {
    return tables.some(({ rows }) =>
      rows.slice(0, MOST_ROWS).some((row) => holds(row, [check.terms.slice(1)])),
    );
  }

  const inlined = check.terms.flatMap((term) => old.locals.get(term.text) ?? term);

  return tables.some((table) =>
    table.assertions.slice(0, MOST_ASSERTIONS).some(({ terms }) => {
      const template = terms.flatMap((term) => table.test.locals.get(term.text) ?? term);
      return fits(terms, check.terms, table) || fits(template, inlined, table);
    }),
  );
}

/** Whether a row gives the template's variables the values with which it reads as `old` does. */
function fits(template: Term[], old: Term[], table: Table): boolean {
  if (old.length > LONGEST) return false;

  const parts = partsOf(template, old, table);
  const rows = table.rows.slice(0, MOST_ROWS);
  let steps = 0;

  function fitsFrom(index: number, next: number, values: ReadonlyMap<string, Term[]>): boolean {
    const part = parts[index];
    if (steps++ > MOST_STEPS) return false;
    if (!part) {
      const given = [...values.values()];
      return (
        next === old.length && given.flat().length > 0 && rows.some((row) => holds(row, given))
      );
    }

    const known = typeof part === "string" ? values.get(part) : [part];
    if (known) {
      const isNext = known.every(({ text }, offset) => old[next + offset]?.text === text);
      return isNext && fitsFrom(index + 1, next + known.length, values);
    }

    for (let end = next; typeof part === "string" && end <= old.length; end++) {
      if (fitsFrom(index + 1, end, new Map(values).set(part, old.slice(next, end)))) return true;
    }
    return false;
  }

  return fitsFrom(0, 0, new Map());
}

/** The terms, with each variable that the old ones lack as its name. */
function partsOf(template: Term[], old: Term[], { test, outer }: Table): (Term | string)[] {
  const words = new Set(old.map(({ text }) => text));
  const parts: (Term | string)[] = [];

  for (const term of template) {
    const { kind, text } = term;
    const previous = parts.at(-1);

    if (kind !== "word" || words.has(text)) parts.push(term);
    else if (term.isMember && typeof previous === "string")
      parts.splice(-1, 1, `${previous}.${text}`);
    else parts.push(test.locals.has(text) || outer.has(text) ? text : term);
  }
  return parts;
}

/** A row may give its values in any order, and in one string, as `@CsvSource("1, one")` does. */
function holds({ terms }: Check, values: Term[][]): boolean {
  const cells = terms
    .flatMap(({ text }) => (terms.length === 1 ? text.split(",") : text))
    .map(bare);
  const signs = (texts: string[]): number => texts.filter((text) => text === "-").length;
  const wanted = values.flat().map(({ text }) => bare(text));

  return (
    signs(cells) === signs(wanted) &&
    wanted.every((text) => {
      const index = cells.indexOf(text);
      return index >= 0 && cells.splice(index, 1).length > 0;
    })
  );
}

function bare(text: string): string {
  return text.replace(/^[\s"']+|["']+$/g, "");
}
