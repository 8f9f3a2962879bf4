import { readSource } from "../ecosystems/read-source.js";
import { createParse } from "../syntax/parser.js";
import { type Facts, type Format, packDefinitions, WORDS } from "./facts.js";
import { countTerms, wordsOf } from "./terms.js";

const MINIFIED_LINE_LENGTH = 500;

/** Gives undefined for a blob that is binary, minified or too slow to parse. */
export type Reader = (format: Format, bytes: Uint8Array) => Promise<Facts | undefined>;

/** Calls must not overlap. */
export function createReader(parseLimitMs?: number): Reader {
  const parse = createParse(parseLimitMs);
  const decoder = new TextDecoder();

  return async (format, bytes) => {
    if (bytes.includes(0)) return undefined;
    const text = decoder.decode(bytes);
    if (isMinified(text)) return undefined;

    const source =
      format === WORDS ? { definitions: [], imports: [] } : await readSource(parse, format, text);
    if (!source) return undefined;

    const { definitions, ...declared } = source;
    const words = wordsOf(text);
    return {
      ...declared,
      outline: packDefinitions(definitions),
      words: countTerms(words),
      names: countTerms(definitions.flatMap(({ name }) => wordsOf(name))),
      length: words.length,
    };
  };
}

function isMinified(text: string): boolean {
  const allowedLines = text.length / MINIFIED_LINE_LENGTH;
  return allowedLines > 4 && text.split("\n", Math.ceil(allowedLines)).length < allowedLines;
}
