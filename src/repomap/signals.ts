// The evidence that a file matters to a task. Each signal has one number for each file of the map.
import { subjectOf } from "./links.js";
import type { MappedFile, RepoMap } from "./mapper.js";
import type { Query } from "./query.js";
import { folderOf, nameOf, titleOf } from "./roles.js";
import { countTerms, occurrences, type Terms, termOf, wordsOf } from "./terms.js";

const NO_TERMS: Terms = new Uint32Array();

export function signalsOf({ files, past }: RepoMap, query: Query) {
  const words = files.map(({ facts }) => facts?.words ?? NO_TERMS);
  const names = files.map(({ facts }) => facts?.names ?? NO_TERMS);
  const lengths = files.map(({ facts }) => facts?.length ?? 0);
  const isSource = files.map(({ role }) => role === "source");
  const nameCounts = names.map(({ length }) => length);

  const text = bm25(words, lengths, isSource, query.terms, 2, 0.75);
  const subjects = past.map(({ subject }) => subject);
  const likeness = bm25(
    subjects,
    subjects.map(({ length }) => length),
    subjects.map(() => true),
    query.terms,
    1,
    0.5,
  );
  const best = likeness.reduce((most, it) => Math.max(most, it), 1);

  const overPast = (weigh: (age: number) => number): number[] => {
    const sums = new Map<string, number>();
    for (const [age, { paths }] of past.entries()) {
      const share = weigh(age) / Math.sqrt(paths.length);
      for (const path of paths) sums.set(path, (sums.get(path) ?? 0) + share);
    }
    return files.map(({ path }) => sums.get(path) ?? 0);
  };
  const rel = (v: number[]) => relative(v, isSource);
  const cover = bm25(words, lengths, isSource, query.terms, 0.3, 0.3);
  const nm = bm25(names, nameCounts, isSource, query.terms, 1, 0.5);
  const title = pathMatch(files, query, titleOf);
  const folder = pathMatch(files, query, folderOf);

  return {
    text: rel(text),
    textLog: text.map(Math.log1p),
    cover: rel(cover),
    names: rel(nm),
    namesLog: nm.map(Math.log1p),
    pairs: rel(bm25(words, lengths, isSource, query.pairs, 1, 0.5)),
    pairNames: rel(bm25(names, nameCounts, isSource, query.pairs, 1, 0.5)),
    title: rel(title),
    titleLog: title.map(Math.log1p),
    wholeTitle: files.map(({ path }) => {
      const t = termOf(wordsOf(titleOf(path)).join("").replaceAll("_", ""));
      return Number(query.terms.has(t) || query.pairs.has(t));
    }),
    folder: rel(folder),
    folderLog: folder.map(Math.log1p),
    mentioned: files.map(({ path }) => Number(query.files.has(nameOf(path)))),
    tested: testMatch(files, rel(text)),
    size: lengths.map((length) => Math.log(length + 20)),
    similar: overPast((age) => ((likeness[age] ?? 0) / best) ** 3).map((it) => Math.log1p(5 * it)),
    similar2: rel(overPast((age) => ((likeness[age] ?? 0) / best) ** 2 / (1 + age / 300))),
    similar3: overPast((age) => ((likeness[age] ?? 0) / 10) ** 3 / (1 + age / 100)).map((it) =>
      Math.log1p(10 * it),
    ),
    recent: overPast((age) => 1 / (1 + age / 3)).map((it) => Math.log(0.02 + it)),
    churn: overPast((age) => 0.5 ** (age / 300)).map(Math.log1p),
  };
}

/** Okapi BM25. How rare a term is, and the usual length, are taken from the `typical` documents. */
function bm25(
  documents: readonly Terms[],
  lengths: readonly number[],
  typical: readonly boolean[],
  query: ReadonlyMap<number, number>,
  k1: number,
  b: number,
): number[] {
  const sample = lengths.filter((_, index) => typical[index]);
  const usual = sample.reduce((sum, length) => sum + length, 1) / (sample.length || 1);
  const scores = documents.map(() => 0);

  for (const [term, weight] of query) {
    const counts = documents.map((terms) => occurrences(terms, term));
    const holders = counts.filter((times, index) => times > 0 && typical[index]).length;
    const worth = weight * rarity(holders, sample.length) * (k1 + 1);

    counts.forEach((times, index) => {
      if (times === 0) return;
      const damping = k1 * (1 - b + (b * (lengths[index] ?? 0)) / usual);
      scores[index] = (scores[index] ?? 0) + (worth * times) / (times + damping);
    });
  }
  return scores;
}

function rarity(holders: number, all: number): number {
  return Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
}

/** How well one part of each path matches the query. */
function pathMatch(
  files: readonly MappedFile[],
  query: Query,
  partOf: (path: string) => string,
): number[] {
  const known = new Map<string, Terms>();
  const parts = files.map(({ path }) => {
    const part = partOf(path);
    const words = wordsOf(part);
    const terms = known.get(part) ?? countTerms(words);
    known.set(part, terms);
    return terms;
  });

  return bm25(
    parts,
    parts.map(({ length }) => length),
    files.map(({ role }) => role === "source"),
    query.terms,
    1,
    0.75,
  );
}

/** A test often describes behaviour in the task's words, where the code that it tests does not. */
function testMatch(files: readonly MappedFile[], scores: readonly number[]): number[] {
  const best = new Map<string, number>();

  for (const [index, { path, role }] of files.entries()) {
    const score = scores[index] ?? 0;
    if (role !== "test" || score === 0) continue;

    const subject = subjectOf(path);
    best.set(subject, Math.max(score, best.get(subject) ?? 0));
  }
  return files.map(({ path }, index) => best.get(subjectOf(path)) ?? scores[index] ?? 0);
}

/** As a share of the best source file's score, so that the task's length does not matter. */
function relative(scores: readonly number[], isSource: readonly boolean[]): number[] {
  const best = scores.reduce((most, it, index) => (isSource[index] ? Math.max(most, it) : most), 1);
  return scores.map((score) => Math.min(score / best, 1.5));
}
