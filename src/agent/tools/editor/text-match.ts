import { lineAt, splitLines } from "../../../text/text-file.js";

/** A span of characters, or a run of whole lines whose white space may differ from the query's. */
export type Match =
  { unit: "characters"; line: number; offset: number } | { unit: "lines"; line: number };

export interface Search {
  /** At most `MAX_MATCHES`. */
  matches: Match[];
  /** What had to be ignored to find them. */
  ignored?: string;
}

export const MAX_MATCHES = 20;

interface Step {
  ignored?: string;
  find(text: string, query: string): Match[];
}

// From strict to tolerant. There is no step for similar text: it would replace the wrong code.
const STEPS: readonly Step[] = [
  { find: findCharacters },
  {
    ignored: "white space at line ends",
    find: (text, query) => findLines(text, query, (line) => line.trimEnd()),
  },
  {
    ignored: "indentation",
    find: (text, query) => findLines(text, query, (line) => line.trim()),
  },
  {
    ignored: "typographic punctuation and indentation",
    find: (text, query) => findLines(text, query, (line) => plainPunctuation(line).trim()),
  },
  {
    ignored: "typographic punctuation",
    find: (text, query) => findCharacters(plainPunctuation(text), plainPunctuation(query)),
  },
];

/** The matches of the strictest step that has any. */
export function searchText(text: string, query: string): Search {
  const steps = query.trim() === "" ? STEPS.slice(0, 1) : STEPS;
  for (const { find, ignored } of steps) {
    const matches = find(text, query);
    if (matches.length > 0) return { matches, ignored };
  }
  return { matches: [] };
}

/** Keeps every character's position. */
function plainPunctuation(text: string): string {
  return text
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201f]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[\u00a0\u2002-\u200a\u202f\u205f\u3000]/g, " ");
}

function findCharacters(text: string, query: string): Match[] {
  return offsetsOf(text, query).map((offset) => ({
    unit: "characters",
    line: lineAt(text, offset),
    offset,
  }));
}

function findLines(text: string, query: string, simplify: (line: string) => string): Match[] {
  const fenced = (source: string): string => `\n${splitLines(source).map(simplify).join("\n")}\n`;
  const haystack = fenced(text);

  return offsetsOf(haystack, fenced(query)).map((offset) => ({
    unit: "lines",
    line: lineAt(haystack, offset),
  }));
}

/**
 * Overlapping matches count too: either could be the one meant. This is Knuth-Morris-Pratt,
 * because `indexOf` takes quadratic time on a long query in a repetitive file.
 */
function offsetsOf(text: string, query: string): number[] {
  // For each prefix of the query, the length of the longest shorter prefix that also ends it.
  const fallback = new Uint32Array(query.length);
  const extend = (matched: number, code: number): number => {
    let length = matched;
    while (length > 0 && query.charCodeAt(length) !== code) length = fallback[length - 1] ?? 0;
    return query.charCodeAt(length) === code ? length + 1 : 0;
  };
  for (let at = 1; at < query.length; at++) {
    fallback[at] = extend(fallback[at - 1] ?? 0, query.charCodeAt(at));
  }

  const offsets: number[] = [];
  let matched = 0;
  for (let at = 0; at < text.length && offsets.length < MAX_MATCHES; at++) {
    matched = extend(matched, text.charCodeAt(at));
    if (matched === query.length) offsets.push(at + 1 - matched);
  }
  return offsets;
}
