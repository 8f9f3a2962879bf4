import type { TestOutput, TestProgress } from "../domain/test-output.js";
import { stripAnsi } from "../text/truncate.js";
import { ECOSYSTEMS } from "./index.js";
import { says } from "./phrases.js";
import { createBlocks } from "./shared/output/parser.js";
import { createTallies } from "./shared/output/tally.js";
import { createWording } from "./shared/output/wording.js";

/** Cutting each line bounds both the memory and the time that any pattern can take on it. */
const LONGEST_LINE = 600;

const PARSERS = (["runners", "compilers", "linters", "greedy"] as const).flatMap((turn) =>
  ECOSYSTEMS.flatMap(({ output }) => output.parsers[turn]),
);
const WORDING = createWording(ECOSYSTEMS.map(({ output }) => output.dialect));

const ERROR_MARGIN = /^E {3}/;
const MISSING_PROGRAM = /^\S*sh: .*not found$/;

export interface OutputReader {
  push(line: string): void;
  /** By the lines so far. */
  progress(): TestProgress;
  finish(): TestOutput;
}

/**
 * Reads a command's output line by line, in bounded memory. `root` is the folder that absolute
 * paths are made relative to; without it, their start is guessed from folder names.
 */
export function createOutputReader(root?: string): OutputReader {
  const tallies = createTallies(WORDING, root);
  const outside = tallies.open();
  const blocks = createBlocks(WORDING);
  const parsers = PARSERS.map((create) => create(tallies.open(), blocks));

  return {
    push(raw) {
      const plain = raw.includes("\u001b") ? stripAnsi(raw.slice(0, 4 * LONGEST_LINE)) : raw;
      const line = plain.slice(0, LONGEST_LINE).trimEnd();

      if (parsers.some((parser) => parser.read(line)) || blocks.add(line)) return;

      const message = line.replace(ERROR_MARGIN, "");
      if (MISSING_PROGRAM.test(message) || says("crash", message)) outside.stray(message);
    },

    progress: tallies.progress,

    finish() {
      blocks.close();
      for (const parser of parsers) parser.end?.();
      return tallies.result();
    },
  };
}
