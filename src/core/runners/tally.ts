// What the parsers have found so far, in bounded memory.
import type { Diagnostic, FailureKind, Runner, TestOutput, TestResult } from "../test-output.js";
import { clip, keepEnds } from "../truncate.js";
import { classify } from "./classify.js";
import { messageIn, type Place, placeIn } from "./explain.js";
import { relativePath } from "./paths.js";

/** Failures have room of their own, so that passes never crowd them out. */
export const MAX_FAILED = 5000;
export const MAX_OTHERS = 50_000;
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

export interface Tally {
  relative(path: string): string;
  ran(runner: Runner): void;
  /** Of two tests with one id, a failure outranks a pass, and a pass a skip. */
  test(result: TestResult): void;
  failed(id: string, problem: Problem): void;
  unloadable(name: string, problem?: Problem): void;
  problem(problem: Problem): void;
  /** A line outside any report. It counts unless a report has the same message. */
  stray(line: string): void;
  /** Adds up a summary such as "3 failed | 1 passed". */
  summary(text: string): void;
  count(status: TestResult["status"], amount: number): void;
  result(): TestOutput;
}

const STATUS_WORDS: readonly [TestResult["status"], RegExp][] = [
  ["passed", /^(?:passed|passing|xpassed)$/],
  ["failed", /^(?:failed|failing)$/],
  ["skipped", /^(?:skipped|pending|todo|ignored|xfailed)$/],
];

export function createTally(root?: string): Tally {
  const runners = new Set<Runner>();
  const failures = new Map<string, TestResult>();
  const others = new Map<string, TestResult>();
  const unloadable = new Set<string>();
  const ofTests = new Map<string, Diagnostic>();
  const ofFiles = new Map<string, Diagnostic>();
  const strays = new Map<string, Diagnostic>();
  let totals: TestOutput["totals"];

  function test(result: TestResult): void {
    const known = result.status === "failed" ? failures : others;
    const earlier = known.get(result.id);
    if (earlier && result.status === "skipped") return;
    if (!earlier && known.size >= (known === failures ? MAX_FAILED : MAX_OTHERS)) return;

    // A slice of a line keeps alive the whole chunk of log that it came from. A copy does not.
    const copy = structuredClone({ ...earlier, ...result });
    known.set(copy.id, copy);
  }

  function count(status: TestResult["status"], amount: number): void {
    totals ??= { passed: 0, failed: 0, skipped: 0 };
    totals[status] += amount;
  }

  function keep(known: Map<string, Diagnostic>, problem: Problem, id?: string): void {
    if (known.size >= MAX_DIAGNOSTICS) return;

    const found = { ...diagnose(problem, root), ...(id && { test: id }) };
    const key = JSON.stringify([found.path, found.line, found.message, id]);
    if (found.message && !known.has(key)) known.set(key, structuredClone(found));
  }

  return {
    relative: (path) => relativePath(path, root),
    ran: (runner) => void runners.add(runner),
    test,
    count,
    problem: (problem) => keep(ofFiles, problem),
    stray: (line) => keep(strays, { lines: [line] }),

    failed(id, problem) {
      test({ id, status: "failed", ...locate(problem, root) });
      keep(ofTests, problem, id);
    },

    unloadable(name, problem) {
      if (unloadable.size < MAX_FAILED) unloadable.add(structuredClone(relativePath(name, root)));
      if (problem) keep(ofFiles, problem);
    },

    summary(text) {
      for (const [, amount, word = ""] of text.matchAll(/\b(\d+) ([a-z]+)/g)) {
        const status = STATUS_WORDS.find(([, words]) => words.test(word))?.[0];
        if (status) count(status, Number(amount));
      }
    },

    result() {
      const reported = [...ofTests.values(), ...ofFiles.values()];
      const messages = new Set(reported.map(({ message }) => message));

      return {
        runners: [...runners],
        tests: [
          ...failures.values(),
          ...[...others.values()].filter(({ id }) => !failures.has(id)),
        ],
        ...(totals && { totals }),
        unloadable: [...unloadable],
        diagnostics: [
          ...reported,
          ...[...strays.values()].filter((each) => !messages.has(each.message)),
        ],
      };
    },
  };
}

function locate(problem: Problem, root?: string): Place {
  const { path, line } = problem.line ? problem : placeIn(problem.lines, problem.path);
  return { ...(path && { path: relativePath(path, root) }), ...(line && { line }) };
}

function diagnose(problem: Problem, root?: string): Diagnostic {
  const message = problem.message ?? messageIn(problem.lines);
  const place = locate(problem, root);

  return {
    kind: problem.kind ?? classify(message, place.path) ?? problem.otherwise ?? "other",
    message: clip(message, MAX_MESSAGE),
    ...place,
    excerpt: keepEnds(problem.lines.join("\n"), MAX_EXCERPT),
  };
}
