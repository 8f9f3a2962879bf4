import type { Declared } from "../ecosystems/shared/imports.js";
import type { Definition } from "../syntax/outline.js";
import type { Terms } from "./terms.js";

/** How a blob is read: a grammar's name, a manifest's, or `WORDS`. */
export type Format = string;

/** For code in a language that has no grammar here. */
export const WORDS: Format = "words";

/** What one blob says. It never depends on the path, so it can be cached by the blob's id. */
export interface Facts extends Declared {
  /** `Definition`s, packed: as one string they take a fraction of the memory. */
  outline: string;
  /** Whether the file can be started as a program. */
  main?: boolean;
  words: Terms;
  /** The terms of the names that the file defines. */
  names: Terms;
  /** The number of words. */
  length: number;
}

export function packDefinitions(definitions: readonly Definition[]): string {
  return JSON.stringify(definitions.map((it) => [it.line, it.depth, it.name, it.signature]));
}

export function definitionsOf(facts: Facts | undefined): Definition[] {
  const rows: [number, number, string, string][] = facts ? JSON.parse(facts.outline) : [];
  return rows.map(([line, depth, name, signature]) => ({ line, depth, name, signature }));
}
