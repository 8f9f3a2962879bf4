// The evidence that a file matters to a task. Each signal has one number for each file of the map.

import { folderOf, nameOf, titleOf } from "../ecosystems/shared/file-names.js";
import { bm25, type Document } from "./bm25.js";
import { subjectOf } from "./links.js";
import type { MappedFile, RepoMap } from "./map.js";
import type { Query } from "./query.js";
import { countTerms, type Terms, termOf, wordsOf } from "./terms.js";

const NO_TERMS: Terms = new Uint32Array();

export interface Signals {
  /** The task's words in the file. */
  text: number[];
  /** Neighbouring words of the task as one name in the file. */
  pairs: number[];
  /** The task's words in the names that the file defines. */
  names: number[];
  /** The task's words in the file's folders. */
  folder: number[];
  /** The task has the file's bare name as a word. */
  title: number[];
  /** The task gives the file's name or its path. */
  mentioned: number[];
  /** The task's words in the test that is named after the file. */
  tested: number[];
  /** Commits whose subjects resemble the task changed the file. */
  similar: number[];
  /** The file was changed lately, or often. */
  recent: number[];
}

export function signalsOf(map: RepoMap, query: Query): Signals {
  const { files } = map;
  const everyTerm = new Map([...query.pairs, ...query.terms]);
  const bodies = files.map((it) => documentOf(it, it.facts?.words, it.facts?.length));
  const names = files.map((it) => documentOf(it, it.facts?.names));
  const text = relative(files, bm25(bodies, query.terms));

  return {
    text,
    pairs: relative(files, bm25(bodies, query.pairs)),
    names: relative(files, bm25(names, query.terms)),
    folder: bm25(folderDocuments(files), everyTerm).map(Math.log1p),
    title: files.map(({ path }) => everyTerm.get(termOf(titleOf(path).replace(/[_-]/g, ""))) ?? 0),
    mentioned: files.map(
      ({ path }) => Number(query.files.has(path)) + Number(query.files.has(nameOf(path))),
    ),
    tested: testScores(files, text),
    similar: similarCommits(map, query),
    recent: sumOverCommits(map, (age) => 1 / (1 + age / 3)).map((sum) => Math.log1p(50 * sum)),
  };
}

function documentOf({ purpose }: MappedFile, terms = NO_TERMS, length = terms.length): Document {
  return { terms, length, typical: purpose === "source" };
}

function folderDocuments(files: readonly MappedFile[]): Document[] {
  const known = new Map<string, Terms>();

  return files.map((file) => {
    const folder = folderOf(file.path);
    if (!known.has(folder)) known.set(folder, countTerms(wordsOf(folder)));
    return documentOf(file, known.get(folder));
  });
}

/** A test often describes behaviour in the task's words, where the code that it tests does not. */
function testScores(files: readonly MappedFile[], scores: readonly number[]): number[] {
  const best = new Map<string, number>();

  for (const [index, { path, purpose }] of files.entries()) {
    const score = scores[index] ?? 0;
    if (purpose !== "test" || score === 0) continue;

    const subject = subjectOf(path);
    best.set(subject, Math.max(score, best.get(subject) ?? 0));
  }
  return files.map(({ path }, index) => best.get(subjectOf(path)) ?? scores[index] ?? 0);
}

function similarCommits(map: RepoMap, query: Query): number[] {
  const subjects = map.past.map(({ subject }) => ({
    terms: subject,
    length: subject.length,
    typical: true,
  }));
  const likeness = bm25(subjects, query.terms);
  const best = Math.max(1, ...likeness);

  // Cubing lets one close match outweigh many loose ones.
  const weigh = (age: number): number => ((likeness[age] ?? 0) / best) ** 3 / (1 + age / 200);
  return sumOverCommits(map, weigh).map((sum) => Math.log1p(15 * sum));
}

/** `age` counts commits. A commit that changed many files says less about each. */
function sumOverCommits({ files, past }: RepoMap, weigh: (age: number) => number): number[] {
  const sums = new Map<string, number>();

  for (const [age, { paths }] of past.entries()) {
    const share = weigh(age) / Math.sqrt(paths.length);
    for (const path of paths) sums.set(path, (sums.get(path) ?? 0) + share);
  }
  return files.map(({ path }) => sums.get(path) ?? 0);
}

/** As a share of the best source file's score, so that the task's length does not matter. */
function relative(files: readonly MappedFile[], scores: readonly number[]): number[] {
  const best = scores.reduce(
    (most, score, index) => (files[index]?.purpose === "source" ? Math.max(most, score) : most),
    1,
  );
  return scores.map((score) => Math.min(score / best, 1.25));
}
