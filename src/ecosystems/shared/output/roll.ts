// The tests that the parsers have named and counted so far.
import { type Counts, MAX_ENTRIES } from "../../../domain/ledger.js";
import type { TestOutput, TestProgress, TestResult } from "../../../domain/test-output.js";
import { detached } from "../../../text/truncate.js";

/** Failures have room of their own, so that passes never crowd them out. */
const ROOM_FOR_FAILURES = 5000;
const RANKS = { skipped: 0, passed: 1, failed: 2 } as const;

/** What one parser writes on. */
export interface Page {
  ran(runner: string): void;
  /** The runner announces tests. Unless a count follows, it never finished. */
  started(): void;
  /** A line of a list that has each test once, so that a second of one name is another test. */
  row(result: TestResult): void;
  /** A test that may have been mentioned before. A failure outranks a pass, and a pass a skip. */
  test(result: TestResult): void;
  count(status: TestResult["status"], amount: number): void;
}

interface Sheet {
  runner?: string;
  rows: TestResult[];
  /** For each id, the row with the highest rank. */
  worst: Map<string, TestResult>;
  counts?: Counts;
  awaited: number;
}

export interface Roll {
  open(): Page;
  progress(): TestProgress;
  result(): Omit<TestOutput, "unloadable" | "diagnostics">;
}

export function createRoll(): Roll {
  const sheets: Sheet[] = [];
  const runners = new Set<string>();
  const progress: TestProgress = { passed: 0 };
  let size = 0;
  let overflowed = false;

  function add({ rows, worst }: Sheet, result: TestResult): void {
    const room = MAX_ENTRIES + (result.status === "failed" ? ROOM_FOR_FAILURES : 0);
    overflowed ||= size >= room;
    if (size >= room) return;

    const row = copyOf(result);
    const earlier = worst.get(row.id);
    if (!earlier || RANKS[row.status] >= RANKS[earlier.status]) worst.set(row.id, row);
    rows.push(row);
    size += 1;
    progress.last = row.id;
    if (row.status === "passed") progress.passed += 1;
  }

  function open(): Page {
    const sheet: Sheet = { rows: [], worst: new Map(), awaited: 0 };
    let isRunning = false;
    sheets.push(sheet);

    return {
      ran(runner) {
        sheet.runner = runner;
        runners.add(runner);
      },
      started() {
        sheet.awaited += 1;
        isRunning = true;
      },
      row: (result) => add(sheet, result),

      test(result) {
        const earlier = sheet.worst.get(result.id);
        if (!earlier) add(sheet, result);
        else if (RANKS[result.status] >= RANKS[earlier.status])
          Object.assign(earlier, copyOf(result));
      },

      count(status, amount) {
        sheet.counts ??= { passed: 0, failed: 0, skipped: 0 };
        sheet.counts[status] += amount;
        if (isRunning) sheet.awaited -= 1;
        isRunning = false;
      },
    };
  }

  function result(): ReturnType<Roll["result"]> {
    const used = sheets.flatMap(({ runner, ...sheet }) => (runner ? [{ runner, ...sheet }] : []));
    const tests = sheets.flatMap(({ worst }) => [...worst.values()]);
    const counts = sheets.flatMap((sheet) => sheet.counts ?? []);
    const byRunner = [...runners].flatMap((runner) => {
      const own = used.flatMap((sheet) => (sheet.runner === runner && sheet.counts) || []);
      return own.length > 0 ? [[runner, sum(own)] as const] : [];
    });

    return {
      runners: [...runners],
      tests: [
        ...tests.filter(({ status }) => status === "failed"),
        ...tests.filter(({ status }) => status !== "failed"),
      ].map(({ binary: _, ...test }) => test),
      ...(counts.length > 0 && { totals: sum(counts) }),
      rows: used.flatMap(({ runner, rows }) => rows.map((row) => ({ ...row, runner }))),
      counted: Object.fromEntries(byRunner),
      unfinished: used.filter(({ awaited }) => awaited > 0).map(({ runner }) => runner),
      overflowed,
    };
  }

  return { open, progress: () => ({ ...progress }), result };
}

/** A slice of a line keeps alive the whole chunk of log that it came from. A copy does not. */
function copyOf({ id, path, ...rest }: TestResult): TestResult {
  return { ...rest, id: detached(id), ...(path && { path: detached(path) }) };
}

function sum(all: readonly Counts[]): Counts {
  const of = (status: keyof Counts): number => all.reduce((total, it) => total + it[status], 0);
  return { passed: of("passed"), failed: of("failed"), skipped: of("skipped") };
}
