// Makes one ledger of a command's reports and its output. A report outranks its runner's text.
import {
  type Counts,
  entriesOf,
  type Ledger,
  type LedgerProblem,
  type ReportedTest,
} from "../../domain/ledger.js";
import type { TestOutput, TestRow } from "../../domain/test-output.js";
import type { XmlCase } from "../../ecosystems/shared/xml-report.js";
import { clip } from "../../text/truncate.js";
import { type Account, TOO_LARGE } from "./account.js";
import type { Collected, WrittenFile } from "./collect.js";

const MOST_PROBLEMS = 20;
const LONGEST_NAME = 2000;
const STATUSES = ["passed", "failed", "skipped"] as const;

export interface Sources extends Collected {
  read: TestOutput;
  /** The command exited with 0. */
  succeeded: boolean;
}

export function assembleLedger(sources: Sources, redact: (text: string) => string): Ledger {
  const { read, hooked, succeeded } = sources;
  const files = withoutRepeats(sources.files, hooked);
  const reportedBy = new Set([...hooked.runners, ...files.flatMap(({ runner }) => runner ?? [])]);
  const isDeclared = files.some(({ runner }) => runner === undefined);
  const hasReport = reportedBy.size > 0 || isDeclared;

  // A script that cannot be loaded is no test, though its exit code makes it look like one.
  const unloadable = new Set(
    hooked.unloadable.concat(hasReport && succeeded ? [] : read.unloadable),
  );
  const reported = hooked.tests
    .filter(({ name }) => !unloadable.has(name))
    .concat(files.flatMap(({ cases }) => cases));

  const textRunners = read.runners.filter((runner) => !reportedBy.has(runner) && !isDeclared);
  const rows = read.rows.filter(({ runner }) => textRunners.includes(runner));
  // A report knows which failure a test only printed, or passed on a retry. But its runner may
  // have run again where no hook reached it, and a file of `reports` may hold only a part.
  const believed = read.rows.filter(({ runner }) =>
    reportedBy.has(runner) ? !succeeded : isDeclared,
  );
  const tests = [...reported, ...rows.map(testOf), ...missedFailures(reported, believed)];
  const problems = [...hooked.problems, ...sources.problems, ...problemsIn(read, textRunners)];

  return {
    source: hasReport ? "report" : read.runners.length > 0 ? "output" : "none",
    runners: [...new Set([...reportedBy, ...read.runners])],
    entries: entriesOf(redactNames(tests, redact)),
    unnamed: unnamedIn(read, textRunners, rows),
    unloadable: [...unloadable].map(redact),
    reports: sources.reports,
    problems: distinct(problems).map((it) => ({ ...it, message: redact(it.message) })),
  };
}

/** A runner with a hook may also write a file of `reports`, which then holds the same tests. */
function withoutRepeats(files: readonly WrittenFile[], hooked: Account): WrittenFile[] {
  if (files.length === 0 || hooked.tests.length + hooked.unloadable.length === 0) return [...files];

  const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "");
  const known = new Set(
    hooked.tests.flatMap(({ name }) => {
      const parts = name.split(/ > |::/);
      const endings = parts.map((_, at) => parts.slice(at).join(""));
      return [...endings, name.slice(name.lastIndexOf(".") + 1)].map(letters);
    }),
  );

  const isKnown = ({ title }: XmlCase): boolean => known.has(letters(title));
  const hookSawFailure = hooked.tests.some(isFailed);

  return files.flatMap((file) => {
    const fresh = file.cases.filter((it) => !isKnown(it));
    // Another runner's tests may share a name or two. A failure that the hook lacks always counts.
    if (fresh.length * 2 > file.cases.length) return [file];

    const isNews = (it: XmlCase): boolean => !isKnown(it) || (isFailed(it) && !hookSawFailure);
    return [{ ...file, cases: file.cases.filter(isNews) }];
  });
}

/** The failures of the text, where it has more than the reports do. */
function missedFailures(
  reported: readonly ReportedTest[],
  rows: readonly TestRow[],
): ReportedTest[] {
  const failed = rows.map(testOf).filter(isFailed);
  if (failed.length <= reported.filter(isFailed).length) return [];

  const names = new Set(reported.map(({ name }) => name));
  return failed.filter(({ name }) => !names.has(name));
}

function isFailed({ result }: ReportedTest): boolean {
  return result === "failed";
}

/** The path of a failure comes from its stack trace, so the same test would lack it on passing. */
function testOf({ id, path, binary, status }: TestRow): ReportedTest {
  return { file: path && id.startsWith(path) ? path : binary, name: id, result: status };
}

function unnamedIn(read: TestOutput, runners: string[], rows: readonly TestRow[]): Counts {
  const unnamed = { passed: 0, failed: 0, skipped: 0 };

  for (const runner of runners) {
    for (const status of STATUSES) {
      const named = rows.filter((row) => row.runner === runner && row.status === status);
      unnamed[status] += Math.max(0, (read.counted[runner]?.[status] ?? 0) - named.length);
    }
  }
  return unnamed;
}

function problemsIn(read: TestOutput, runners: readonly string[]): LedgerProblem[] {
  const unfinished = read.unfinished
    .filter((runner) => runners.includes(runner))
    .map((runner): LedgerProblem => ({ kind: "unfinished", message: `${runner} did not finish` }));

  return read.overflowed ? [...unfinished, TOO_LARGE] : unfinished;
}

function distinct(problems: readonly LedgerProblem[]): LedgerProblem[] {
  return [...new Map(problems.map((it) => [it.message, it])).values()].slice(0, MOST_PROBLEMS);
}

/** All names in one call, which is many times faster. The redactor keeps the number of lines. */
function redactNames(
  tests: readonly ReportedTest[],
  redact: (text: string) => string,
): ReportedTest[] {
  const texts = tests.flatMap(({ file = "", name }) => [file, name]);
  const clean = redact(texts.map(asOneLine).join("\n")).split("\n");

  return tests.map(({ result }, at) => ({
    file: clean[2 * at],
    name: clean[2 * at + 1] ?? "",
    result,
  }));
}

function asOneLine(text: string): string {
  return clip(text.replace(/\p{Cc}+/gu, " "), LONGEST_NAME);
}
