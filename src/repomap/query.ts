import { nameOf } from "../ecosystems/shared/file-names.js";
import { termOf, termsOfWord, wordsOf } from "./terms.js";

const MAX_TEXT = 20_000;
const MAX_TERMS = 80;
/** What a word of the details counts, against one of the goal. */
const DETAIL_WEIGHT = 0.4;

const STOP_WORDS: ReadonlySet<string> = new Set(
  `a an and are as at be been bug but by can could do does don fix fixed fixes fixing for from has
  have if in instead into is issue it its no not now of on only or please should so some than that
  the their then there this to was we were when where which while will with would you`.split(/\s+/),
);

export interface Query {
  /** Each with its weight. */
  terms: Map<number, number>;
  /** Neighbouring words as one name: "rate limit" finds `rateLimit`. */
  pairs: Map<number, number>;
  /** What looks like a file's name or path, as written. */
  files: Set<string>;
}

export function parseQuery(goal: string, details = ""): Query {
  const query: Query = { terms: new Map(), pairs: new Map(), files: new Set() };

  addText(query, goal.slice(0, MAX_TEXT), 1);
  addText(query, details.slice(0, MAX_TEXT), DETAIL_WEIGHT);
  return query;
}

function addText({ terms, pairs, files }: Query, text: string, weight: number): void {
  const add = (weights: Map<number, number>, term: number): void => {
    if (weights.size < MAX_TERMS && !weights.has(term)) weights.set(term, weight);
  };

  let previous = "";
  for (const word of wordsOf(text.replace(/#\d+/g, ""))) {
    if (!STOP_WORDS.has(word.toLowerCase())) for (const term of termsOfWord(word)) add(terms, term);
    if (previous) add(pairs, termOf(previous + word));
    previous = word;
  }

  for (const [token] of text.matchAll(/[\w./-]{1,300}/g)) {
    const path = token.replace(/\.$/, "");
    if (path.includes(".")) files.add(path).add(nameOf(path));
  }
}
