import type { TestOutput } from "../test-output.js";
import { stripAnsi } from "../truncate.js";
import { cargoParser } from "./cargo.js";
import { javacParser, rustcParser, typeCheckerParser } from "./compilers.js";
import { goParser } from "./go.js";
import { jestParser } from "./jest.js";
import { biomeParser, eslintParser, ruffParser } from "./linters.js";
import { mavenParser } from "./maven.js";
import { mochaParser } from "./mocha.js";
import { nodeSpecParser } from "./node-test.js";
import { createBlocks } from "./parser.js";
import { pytestParser } from "./pytest.js";
import { createTally } from "./tally.js";
import { tapParser } from "./tap.js";
import { unittestParser } from "./unittest.js";
import { vitestParser } from "./vitest.js";

/** Cutting each line bounds both the memory and the time that any pattern can take on it. */
const LONGEST_LINE = 600;

/** Mocha is last, because any indented line may be the title of one of its suites. */
const PARSERS = [
  tapParser,
  nodeSpecParser,
  vitestParser,
  jestParser,
  pytestParser,
  unittestParser,
  goParser,
  cargoParser,
  mavenParser,
  typeCheckerParser,
  javacParser,
  rustcParser,
  eslintParser,
  biomeParser,
  ruffParser,
  mochaParser,
];

/** A crash or a missing program, which no runner was there to report. */
const STRAY =
  /^(?:E {3})?(?:Error(?: \[\w+\])?: Cannot find |(?:Syntax|Import|ModuleNotFound)Error: |\S+: No module named |\S*sh: .*not found$|npm (?:error|ERR!) Missing script: )/;

export interface OutputReader {
  push(line: string): void;
  finish(): TestOutput;
}

/**
 * Reads a command's output line by line, in bounded memory. `root` is the folder that absolute
 * paths are made relative to; without it, their start is guessed from folder names.
 */
export function createOutputReader(root?: string): OutputReader {
  const tally = createTally(root);
  const blocks = createBlocks();
  const parsers = PARSERS.map((create) => create(tally, blocks));

  return {
    push(raw) {
      const plain = raw.includes("\u001b") ? stripAnsi(raw.slice(0, 4 * LONGEST_LINE)) : raw;
      const line = plain.slice(0, LONGEST_LINE).trimEnd();

      if (parsers.some((parser) => parser.read(line)) || blocks.add(line)) return;
      if (STRAY.test(line)) tally.stray(line.replace(/^E {3}/, ""));
    },

    finish() {
      blocks.close();
      for (const parser of parsers) parser.end?.();
      return tally.result();
    },
  };
}

export function readTestOutput(text: string, root?: string): TestOutput {
  const reader = createOutputReader(root);
  for (const line of text.split("\n")) reader.push(line);
  return reader.finish();
}
