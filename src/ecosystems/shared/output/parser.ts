import type { Wording } from "./wording.js";

/** Reads the output of one tool, and ignores that of the others. */
export interface Parser {
  /** True when the line belongs to this tool's report, which hides it from later parsers. */
  read(line: string): boolean;
  end?(): void;
}

/** Gathers the lines that no parser claims, for the parser that saw the heading above them. */
export interface Blocks {
  /** Ends the open block and starts another. */
  open(done: (lines: string[]) => void): void;
  close(): void;
  /** False when no block is open. */
  add(line: string): boolean;
  /** The last lines outside any block, each given out once. */
  takeLoose(): string[];
  /** For lines that a parser gathers itself. Keeps the start and the end, where tools put the cause. */
  addBounded(lines: string[], line: string): void;
}

const HEAD = 30;
const TAIL = 30;
/** A block whose end never came must not swallow the rest of the log. */
const LONGEST = 3000;

export function createBlocks({ isNoise }: Wording): Blocks {
  let done: ((lines: string[]) => void) | undefined;
  let lines: string[] = [];
  let loose: string[] = [];
  let seen = 0;

  function close(): void {
    const finish = done;
    if (!finish) return;

    done = undefined;
    finish(lines);
  }

  function addBounded(kept: string[], line: string): void {
    if (!isNoise(line) && kept.push(line) > HEAD + TAIL) kept.splice(HEAD, 1);
  }

  return {
    close,
    addBounded,

    open(next) {
      close();
      done = next;
      lines = [];
      seen = 0;
    },

    add(line) {
      if (!done) {
        if (loose.push(line) > 4 * TAIL) loose = loose.slice(-2 * TAIL);
        return false;
      }

      addBounded(lines, line);
      if (++seen > LONGEST) close();
      return true;
    },

    takeLoose() {
      const taken = loose.filter((line) => !isNoise(line));
      loose = [];
      return taken;
    },
  };
}

export function testId(...names: (string | undefined)[]): string {
  return names.filter(Boolean).join(" > ");
}

/** Headings that nest by indentation. */
export interface Outline {
  enter(indent: number, title: string): void;
  /** The titles around a line with this indentation, outermost first. */
  around(indent: number): string[];
}

export function createOutline(): Outline {
  const open: { indent: number; title: string }[] = [];

  function leave(indent: number): void {
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
  }

  return {
    enter(indent, title) {
      leave(indent);
      open.push({ indent, title });
    },
    around(indent) {
      leave(indent);
      return open.map(({ title }) => title);
    },
  };
}
