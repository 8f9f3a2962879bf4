import type { Terms } from "./terms.js";

export type Grammar = "typescript" | "tsx" | "javascript" | "python" | "go" | "rust" | "java";
export type Manifest = "package.json" | "pyproject.toml" | "Cargo.toml" | "go.mod";

/** How a blob is read. `words` is for code in a language that has no grammar here. */
export type Format = Grammar | Manifest | "words";

export const MAX_IMPORT_LENGTH = 300;

export interface Definition {
  line: number;
  /** 0 at the top of the file, 1 in a class, and so on. */
  depth: number;
  name: string;
  signature: string;
}

/** What one blob says. It never depends on the path, so it can be cached by the blob's id. */
export interface Facts {
  /** `Definition`s, packed: as one string they take a fraction of the memory. */
  outline: string;
  /** As written in the file. For a manifest, the entry points that it names. */
  imports: string[];
  /** A Java file's package, or the name that a manifest gives to its folder. */
  module?: string;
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
