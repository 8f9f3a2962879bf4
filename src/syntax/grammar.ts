export interface Grammar {
  name: string;
  /** The compiled grammar, as a module specifier. */
  wasm: string;
  /** Of the files that it reads, without the dot. */
  extensions: readonly string[];
}

/** One of the grammars that `@vscode/tree-sitter-wasm` ships. */
export function bundledGrammar(name: string, extensions: readonly string[]): Grammar {
  return { name, wasm: `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`, extensions };
}
