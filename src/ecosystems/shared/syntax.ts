import type { Node } from "web-tree-sitter";
import type { Grammar } from "../../syntax/grammar.js";
import type { Definition, OutlineRules } from "../../syntax/outline.js";

/** A name that a statement offers to other files, without defining it. */
export interface Listed {
  /** `*` for all that another file has. */
  name: string;
  /** What the file itself calls it, if not the same. */
  local?: string;
  /** It may be there only for the file's own use, as Python's imports are. */
  isIncidental?: boolean;
}

/** How a language's files are parsed, and what is read from them. */
export interface Syntax extends OutlineRules {
  grammars: readonly Grammar[];
  /** The imports that can stand anywhere in a file, which an outline does not reach. */
  importsInText(text: string): string[];
  /** The package that a file says it is in, where imports go by that. */
  moduleOf(text: string): string | undefined;
  /** Whether a definition says that other files may use it, if they may use its owner. */
  isExported(definition: Definition, owner?: Definition): boolean;
  /** Matches the signature of a block that adds members to a type which is defined apart. */
  onlyExtends?: RegExp;
  /** Of a statement at the top of a file, such as `export { a, b }`. */
  listedBy?(statement: Node): Listed[];
  /** Matches the text of a program's main file. */
  main: RegExp;
  /** Comments that change what the code does, beyond those that `same-code.ts` knows. */
  obeyedComments?: RegExp;
  /** Whether a text can mean one thing in single quotes, and another in double quotes. */
  quotesDiffer?: boolean;
}
