import type { Facts, Format } from "./facts.js";
import type { FilePurpose } from "./purpose.js";
import type { Query } from "./query.js";
import type { Terms } from "./terms.js";

export interface MappedFile {
  path: string;
  oid: string;
  purpose: FilePurpose;
  format: Format | undefined;
  /** Undefined for a file that is listed by purpose only. */
  facts: Facts | undefined;
}

export interface PastCommit {
  subject: Terms;
  paths: string[];
}

export interface RepoMap {
  files: MappedFile[];
  /** Newest first. */
  past: PastCommit[];
  /** How many files are without facts only because time ran out or reading them failed. */
  unread: number;

  // A map never changes, so `linksOf` and `rankFiles` keep here what they have worked out.
  links?: Links;
  lastRanking?: { query: Query; files: readonly MappedFile[] };
}

export interface Links {
  /** The files in the tree that a file imports. Where folders are imported, it gives those. */
  importsOf(path: string): readonly string[];
  importersOf(path: string): readonly string[];
  /** Nearest first: the file itself if it is a test, tests named after it, tests that import it. */
  testsOf(path: string): string[];
  entryPoints: ReadonlySet<string>;
}
