import { createRequire } from "node:module";
import { Language, type Node, Parser, Query } from "web-tree-sitter";
import type { Grammar } from "./grammar.js";

const PARSE_LIMIT_MS = 3000;

/** Gives undefined for a text that is too slow to parse. The tree lasts only while `use` runs. */
export type Parse = <Result>(
  grammar: Grammar,
  text: string,
  use: (root: Node, compile: (query: string) => Query) => Result,
) => Promise<Result | undefined>;

// WebAssembly never gives back what a grammar or a query takes, so a thread loads each only once.
const start = remembered(() => Parser.init());
const load = remembered(async (wasm) => {
  await start("");
  const language = await Language.load(createRequire(import.meta.url).resolve(wasm));

  return {
    parser: new Parser().setLanguage(language),
    compile: remembered((query) => new Query(language, query)),
  };
});

/** Loads each grammar when it is first needed. */
export function createParse(limitMs = PARSE_LIMIT_MS): Parse {
  return async (grammar, text, use) => {
    const { parser, compile } = await load(grammar.wasm);
    const deadline = performance.now() + limitMs;
    const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
    if (!tree) {
      // Otherwise the next parse would go on with this text.
      parser.reset();
      return undefined;
    }

    try {
      return use(tree.rootNode, compile);
    } finally {
      tree.delete();
    }
  };
}

function remembered<Value>(make: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();

  return (key) => {
    const value = known.get(key) ?? make(key);
    known.set(key, value);
    return value;
  };
}
