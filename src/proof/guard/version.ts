// All that the guard keeps of one version of a file of code.
import { isTestPath } from "../../ecosystems/test-path.js";
import { lineAt, type Span } from "../../syntax/tree.js";
import { type Code, readCode } from "./code.js";
import { declarationsIn } from "./declarations.js";
import { isJudging } from "./difference.js";
import { type Suppression, suppressionsIn } from "./suppressions.js";
import { type Test, testsIn } from "./test-file.js";

export interface Version {
  tests: Test[];
  suppressions: Suppression[];
  /** The words of its product code, and the names that its tests share. */
  names: Set<string>;
  /** The lines of its test code that do not parse, without their spaces. */
  faults: { line: number; text: string }[];
}

/** Undefined for a language without a grammar, and for a text beyond the parser's bounds. */
export async function readVersion(path: string, text: string): Promise<Version | undefined> {
  const code = await readCode(path, text);
  if (!code) return undefined;

  const mayHoldTests = code.language.mayHoldTests?.(path) ?? isTestPath(path);
  const declarations = mayHoldTests ? declarationsIn(code) : [];
  const inline = new Set(
    declarations.filter(({ isGroup }) => !isGroup).map((test) => test.around.at(-1) ?? test),
  );
  const isTestCode = isTestPath(path) ? () => true : coveredBy(code, inline);

  const words = code.leaves.filter(({ kind }, index) => kind === "word" && !isTestCode(index));
  const lines = text.split("\n");
  const faulty = new Set(code.faults.filter(isTestCode).map((index) => lineAt(code, index)));

  const tests = mayHoldTests ? testsIn(code, declarations) : [];
  const shared = tests.find(({ name }) => name === undefined)?.locals.keys() ?? [];
  const names = [...words.map(({ text }) => text), ...shared];

  return {
    tests,
    suppressions: suppressionsIn(code),
    names: new Set(names.filter((word) => !isJudging(word))),
    faults: [...faulty].map((line) => ({ line, text: lines[line - 1]?.replace(/\s+/g, "") ?? "" })),
  };
}

function coveredBy({ leaves }: Code, spans: Iterable<Span>): (index: number) => boolean {
  const covered = new Uint8Array(leaves.length);
  for (const { first, last } of spans) covered.fill(1, first, last + 1);

  return (index) => covered[index] === 1;
}
