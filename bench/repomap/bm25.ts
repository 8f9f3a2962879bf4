// The baseline: Okapi BM25 over each source file's path and text, with names split into their parts.
// It shares no code with the map's ranking.
import type { MappedFile } from "../../src/repomap/map.js";
import type { MapSource } from "../../src/repomap/mapper.js";

const K1 = 1.2;
const B = 0.75;

interface Document {
  counts: Map<string, number>;
  length: number;
}

function tokensOf(text: string): string[] {
  const parts = text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return parts.filter((part) => part.length > 1).map((part) => part.toLowerCase());
}

function documentOf(text: string): Document {
  const tokens = tokensOf(text);
  const counts = new Map<string, number>();
  for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
  return { counts, length: tokens.length };
}

/** Gives a function from files and a query to their paths, best first. */
export function createBaseline(
  source: MapSource,
): (files: MappedFile[], query: string) => Promise<string[]> {
  const known = new Map<string, Document>();

  return async (files, query) => {
    const missing = files.filter(({ oid, path }) => !known.has(oid + path));
    const blobs = await source.readBlobs(
      missing.map(({ oid }) => oid),
      Number.POSITIVE_INFINITY,
    );
    for (const { oid, path } of missing) {
      known.set(oid + path, documentOf(`${path} ${blobs.get(oid) ?? ""}`));
    }

    const scored = files.map(({ oid, path }) => ({
      path,
      score: 0,
      ...(known.get(oid + path) ?? documentOf("")),
    }));
    const average = scored.reduce((sum, { length }) => sum + length, 0) / scored.length;

    for (const token of new Set(tokensOf(query))) {
      const holders = scored.filter(({ counts }) => counts.has(token));
      const rarity = Math.log(1 + (scored.length - holders.length + 0.5) / (holders.length + 0.5));

      for (const file of holders) {
        const times = file.counts.get(token) ?? 0;
        file.score +=
          (rarity * times * (K1 + 1)) / (times + K1 * (1 - B + (B * file.length) / average));
      }
    }
    return scored.sort((a, b) => b.score - a.score).map(({ path }) => path);
  };
}
