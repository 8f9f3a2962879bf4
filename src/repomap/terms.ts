// Text as search terms. A term is a hash, so that a file's vocabulary fits in one small array.

/** Sorted. Each element is a term in its high bits, and how often it occurs in its low bits. */
export type Terms = Uint32Array;

const COUNT_BITS = 6;
const MAX_COUNT = 2 ** COUNT_BITS - 1;

const WORD = /[\p{L}\d_]{2,80}/gu;
const PART = /[A-Z]{2,}s?(?![a-z])|[A-Z]?[^A-Z\d_]+|[A-Z]|\d+/g;
const ONE_PART = /^[A-Z]?[a-z]+$/;

export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** `parseHTTPHeaders` gives the terms of "parse", "http", "header" and of the whole name. */
export function termsOfWord(word: string): number[] {
  if (ONE_PART.test(word)) return [termOf(word)];

  const parts = word.match(PART) ?? [];
  const terms = parts.filter((part) => part.length > 1).map(termOf);
  if (parts.length > 1) terms.push(termOf(parts.join("")));
  return terms;
}

export function termsOf(text: string): number[] {
  return wordsOf(text).flatMap(termsOfWord);
}

export function countTerms(words: readonly string[]): Terms {
  const distinct = new Map<string, number>();
  for (const word of words) distinct.set(word, (distinct.get(word) ?? 0) + 1);

  const counts = new Map<number, number>();
  for (const [word, times] of distinct) {
    for (const term of termsOfWord(word)) counts.set(term, (counts.get(term) ?? 0) + times);
  }

  const terms = new Uint32Array(counts.size);
  let index = 0;
  for (const [term, times] of counts) {
    terms[index++] = (term << COUNT_BITS) | Math.min(times, MAX_COUNT);
  }
  return terms.sort();
}

export function occurrences(terms: Terms, term: number): number {
  let low = 0;
  let high = terms.length;

  while (low < high) {
    const middle = (low + high) >>> 1;
    const entry = terms[middle] ?? 0;
    const found = entry >>> COUNT_BITS;

    if (found === term) return entry & MAX_COUNT;
    if (found < term) low = middle + 1;
    else high = middle;
  }
  return 0;
}

/** FNV-1a of the stem, folded to leave room for a count. */
export function termOf(word: string): number {
  const text = stem(word.toLowerCase());

  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  }
  return (hash ^ (hash << 15)) >>> COUNT_BITS;
}

/** Just enough that "parse", "parser", "parsed" and "parsing" meet. */
function stem(word: string): string {
  if (word.length <= 3) return word;

  const singular = word.replace(/ie[sd]$/, "y").replace(/(?<![su])s$/, "");
  const root = singular.replace(/(?:ing|ed|er|or|ion|ly|e)$/, "");
  if (root.length < 3) return singular;

  return root.length > 3 && root.at(-1) === root.at(-2) ? root.slice(0, -1) : root;
}
