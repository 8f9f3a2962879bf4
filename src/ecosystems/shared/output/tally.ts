// What the parsers have found so far, in bounded memory.
import type {
  Diagnostic,
  FailureKind,
  TestOutput,
  TestProgress,
  TestResult,
} from "../../../domain/test-output.js";
import { clip, detached, keepEnds } from "../../../text/truncate.js";
import { relativePath } from "./paths.js";
import { createRoll, type Page } from "./roll.js";
import type { Place, Wording } from "./wording.js";

/** How many failures wait for, or with, their explanation. */
export const MAX_FAILED = 5000;
const MAX_DIAGNOSTICS = 500;
const MAX_MESSAGE = 300;
const MAX_EXCERPT = 1500;

/** What a parser knows of a problem. The rest is read from the lines. */
export interface Problem extends Place {
  lines: readonly string[];
  message?: string;
  kind?: FailureKind;
  /** The kind when the message does not tell. */
  otherwise?: FailureKind;
}

export interface Tally extends Page {
  wording: Wording;
  relative(path: string): string;
  failed(id: string, problem: Problem): void;
  unloadable(name: string, problem?: Problem): void;
  problem(problem: Problem): void;
  /** A line outside any report. It counts unless a report has the same message. */
  stray(line: string): void;
  /** Adds up a summary such as "3 failed | 1 passed". */
  summary(text: string): void;
}

const STATUS_WORDS: readonly [TestResult["status"], RegExp][] = [
  ["passed", /^(?:passed|passing|xpassed)$/],
  ["failed", /^(?:failed|failing)$/],
  ["skipped", /^(?:skipped|pending|todo|ignored|xfailed)$/],
];

/** Gives each parser a tally of its own, and adds them all up. */
export interface Tallies {
  open(): Tally;
  progress(): TestProgress;
  result(): TestOutput;
}

export function createTallies(wording: Wording, root?: string): Tallies {
  const roll = createRoll();
  const unloadable = new Set<string>();
  const ofTests = new Map<string, Diagnostic>();
  const ofFiles = new Map<string, Diagnostic>();
  const strays = new Map<string, Diagnostic>();

  function keep(known: Map<string, Diagnostic>, problem: Problem, id?: string): void {
    if (known.size >= MAX_DIAGNOSTICS) return;

    const found = { ...diagnose(problem, wording, root), ...(id && { test: id }) };
    const key = JSON.stringify([found.path, found.line, found.message, id]);
    if (found.message && !known.has(key)) known.set(key, structuredClone(found));
  }

  function open(): Tally {
    const page = roll.open();

    return {
      ...page,
      wording,
      relative: (path) => relativePath(path, root),
      problem: (problem) => keep(ofFiles, problem),
      stray: (line) => keep(strays, { lines: [line] }),

      failed(id, problem) {
        page.test({ id, status: "failed", ...locate(problem, wording, root) });
        keep(ofTests, problem, id);
      },

      unloadable(name, problem) {
        if (unloadable.size < MAX_FAILED) unloadable.add(detached(relativePath(name, root)));
        if (problem) keep(ofFiles, problem);
      },

      summary(text) {
        page.count("passed", 0);
        for (const [, amount, word = ""] of text.matchAll(/\b(\d+) ([a-z]+)/g)) {
          const status = STATUS_WORDS.find(([, words]) => words.test(word))?.[0];
          if (status) page.count(status, Number(amount));
        }
      },
    };
  }

  function result(): TestOutput {
    const reported = [...ofTests.values(), ...ofFiles.values()];
    const messages = new Set(reported.map(({ message }) => message));
    const unexplained = [...strays.values()].filter((each) => !messages.has(each.message));

    return {
      ...roll.result(),
      unloadable: [...unloadable],
      diagnostics: [...reported, ...unexplained],
    };
  }

  return { open, progress: roll.progress, result };
}

function locate(problem: Problem, wording: Wording, root?: string): Place {
  const { path, line } = problem.line ? problem : wording.placeIn(problem.lines, problem.path);
  return { ...(path && { path: relativePath(path, root) }), ...(line && { line }) };
}

function diagnose(problem: Problem, wording: Wording, root?: string): Diagnostic {
  const message = problem.message ?? wording.messageIn(problem.lines);
  const place = locate(problem, wording, root);

  return {
    kind: problem.kind ?? wording.classify(message, place.path) ?? problem.otherwise ?? "other",
    message: clip(message, MAX_MESSAGE),
    ...place,
    excerpt: keepEnds(problem.lines.join("\n"), MAX_EXCERPT),
  };
}
