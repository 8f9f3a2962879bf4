import { createRequire } from "node:module";
import { Language, Parser } from "web-tree-sitter";
import { type Facts, type Format, type Grammar, packDefinitions } from "./facts.js";
import { outlineOf } from "./outline.js";
import { SYNTAXES } from "./syntax.js";
import { countTerms, wordsOf } from "./terms.js";

const PARSE_LIMIT_MS = 3000;
const MINIFIED_LINE_LENGTH = 500;

/** These can stand anywhere in a file, so they are found in the text. */
const IMPORT_CALL = /\b(?:require|import)\(["']([^"'\n]{1,200})["']\)/g;
const JAVA_PACKAGE = /^package ([\w.]+);/m;

/** Gives undefined for a blob that is binary, minified or too slow to parse. */
export type Reader = (format: Format, bytes: Uint8Array) => Promise<Facts | undefined>;

/** Loads each grammar when it is first needed. Calls must not overlap. */
export function createReader(parseLimitMs = PARSE_LIMIT_MS): Reader {
  const parsers = new Map<Grammar, Parser>();
  const decoder = new TextDecoder();

  async function parserFor(grammar: Grammar): Promise<Parser> {
    const known = parsers.get(grammar);
    if (known) return known;

    if (parsers.size === 0) await Parser.init();
    const file = `@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`;
    const language = await Language.load(createRequire(import.meta.url).resolve(file));

    const parser = new Parser().setLanguage(language);
    parsers.set(grammar, parser);
    return parser;
  }

  return async (format, bytes) => {
    if (bytes.includes(0)) return undefined;
    const text = decoder.decode(bytes);
    if (isMinified(text)) return undefined;

    switch (format) {
      case "words":
        return wordFacts(text);
      case "package.json":
      case "pyproject.toml":
      case "Cargo.toml":
      case "go.mod": {
        const { readManifest } = await import("./manifests.js");
        return { ...wordFacts(text), ...readManifest(format, text) };
      }
      default:
        return codeFacts(await parserFor(format), format, text, parseLimitMs);
    }
  };
}

function isMinified(text: string): boolean {
  const allowedLines = text.length / MINIFIED_LINE_LENGTH;
  return allowedLines > 4 && text.split("\n", Math.ceil(allowedLines)).length < allowedLines;
}

function wordFacts(text: string): Facts {
  const words = wordsOf(text);

  return {
    outline: packDefinitions([]),
    imports: [],
    words: countTerms(words),
    names: countTerms([]),
    length: words.length,
  };
}

function codeFacts(
  parser: Parser,
  grammar: Grammar,
  text: string,
  limitMs: number,
): Facts | undefined {
  const deadline = performance.now() + limitMs;
  const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
  if (!tree) {
    // Otherwise the next parse would go on with this file.
    parser.reset();
    return undefined;
  }

  try {
    const syntax = SYNTAXES[grammar];
    const { definitions, imports } = outlineOf(tree.rootNode, text, syntax);
    const calls = syntax === SYNTAXES.javascript ? [...text.matchAll(IMPORT_CALL)] : [];

    return {
      ...wordFacts(text),
      outline: packDefinitions(definitions),
      imports: [...new Set([...imports, ...calls.map(([, name = ""]) => name)])],
      names: countTerms(definitions.flatMap(({ name }) => wordsOf(name))),
      module: grammar === "java" ? JAVA_PACKAGE.exec(text)?.[1] : undefined,
      main: syntax.main.test(text),
    };
  } finally {
    tree.delete();
  }
}
