import { occurrences, type Terms } from "./terms.js";

const SATURATION = 1.5;
const LENGTH_EFFECT = 0.6;

export interface Document {
  terms: Terms;
  length: number;
  /** Whether it counts towards how rare a term is, and towards the usual length. */
  typical: boolean;
}

/** Okapi BM25: one score for each document. `query` gives each term's weight. */
export function bm25(documents: readonly Document[], query: ReadonlyMap<number, number>): number[] {
  const sample = documents.filter(({ typical }) => typical);
  const usual = sample.reduce((sum, { length }) => sum + length, 1) / (sample.length || 1);
  const scores = documents.map(() => 0);

  for (const [term, weight] of query) {
    const hits: { index: number; saturated: number }[] = [];
    let holders = 0;

    documents.forEach(({ terms, length, typical }, index) => {
      const times = occurrences(terms, term);
      if (times === 0) return;

      const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / usual);
      hits.push({ index, saturated: (times * (SATURATION + 1)) / (times + damping) });
      if (typical) holders += 1;
    });

    const rarity = Math.log(1 + (sample.length - holders + 0.5) / (holders + 0.5));
    for (const { index, saturated } of hits) {
      scores[index] = (scores[index] ?? 0) + weight * rarity * saturated;
    }
  }
  return scores;
}
