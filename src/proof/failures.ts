// Tells new failures from those that were there before the change. Pure.
import { createHash } from "node:crypto";
import { type CommandRecord, timedOutWords } from "../domain/evidence.js";
import {
  compareLedgers,
  countsOf,
  entriesThat,
  hasFailure,
  type Ledger,
  type LedgerEntry,
} from "../domain/ledger.js";
import type { Diagnostic } from "../domain/test-output.js";
import { says } from "../ecosystems/phrases.js";
import type { Observation } from "../project/command.js";
import { type Hearsay, hearsayIn } from "./hearsay.js";
import { isRunnerCommand } from "./runner-command.js";

const ERROR_LINE = /error|fail|exception|panic/i;
const NOISE = /^\s*(?:$|ok\b|pass|✓|✔|#|>|at )/i;
const SHOWS_VALUE =
  /^\s*(?:[-+] |(?:expected|actual|received|left|right)\b.{0,12}:|\S+ [!=]==? \S+$)/i;

/** What differs between two runs of one failure: times, addresses, places and absolute paths. */
const INCIDENTAL = [
  /\d{4}-\d\d-\d\d[T _][\d:._]+Z?|\b\d\d?:\d\d(?::\d\d)?(?:\.\d+)?/g,
  /\b\d[\d.,]{0,20} ?(?:[mnµu]?s|m|min|sec(?:ond)?s?|milliseconds)\b|\bduration\w*:? [\d.]+/gi,
  /\b0x[\da-f]+|(?<=\w)(?::\d+)+|\bline \d+|\(\d+,\d+\)/gi,
  /\/tmp\/\S+|(?<![\w.])\/(?:[^\s/:]{1,255}\/){1,40}/g,
];

/** Exit codes by which the shell or `timeout` says that a program gave no answer. */
const SHELL_EXITS = new Map([
  [124, "timed out"],
  [126, "could not start"],
  [127, "could not start"],
  [134, "crashed"],
  [137, "was killed"],
  [139, "crashed"],
  [143, "was killed"],
]);

/** Longer output has been cut, and its middle is unknown. */
const LONGEST_WHOLE_OUTPUT = 1_000_000;

/** What is kept of a command's run, to compare another with. */
export interface Measured {
  record: CommandRecord;
  ledger: Ledger;
  /** What a known linter or compiler found, without places. */
  complaints: string[];
  /** Of the whole output of a failure, apart from times and paths. */
  digest?: string;
  /** By a failing test's name: digests of what it complains of. Only those that every run had. */
  causes?: [test: string, digests: string[]][];
  /** Of a command in which Forge recognises no test runner. */
  hearsay?: Hearsay;
  /** After several runs: the tests, or else the command, that failed in some and passed in others. */
  unsteady?: string[];
}

export function measuredOf({ record, ledger, read, output }: Observation): Measured {
  const complaints = read.diagnostics
    .filter(({ kind, test }) => !test && (kind === "lint" || kind === "type"))
    .map(({ path = "", message }) => shapeOf(`${path} ${message}`));
  const isComparable = record.status === "failed" && output.length <= LONGEST_WHOLE_OUTPUT;

  return {
    record,
    ledger,
    complaints,
    digest: isComparable ? digestOf(output) : undefined,
    causes: causesIn(read.diagnostics),
    hearsay: ledger.source === "none" ? hearsayIn(output, read.diagnostics) : undefined,
  };
}

function causesIn(diagnostics: readonly Diagnostic[]): Measured["causes"] {
  const causes = new Map<string, string[]>();

  for (const { test, message, excerpt } of diagnostics) {
    const values = excerpt.split("\n").filter((line) => SHOWS_VALUE.test(line));
    if (test)
      causes.set(test, [...(causes.get(test) ?? []), digestOf([message, ...values].join("\n"))]);
  }
  return [...causes];
}

/** The tests that fail on both sides, but not for the same reason. One test may check many things. */
export function failingOtherwise(before: Measured, after: Measured): string[] {
  const old = new Map(before.causes);

  return (after.causes ?? []).flatMap(([test, digests]) =>
    isAmong(digests, old.get(test) ?? digests) ? [] : test,
  );
}

/** The tests that failed, and the test files that could not be loaded. */
export function namedFailures({ failingTests, unloadable = [] }: CommandRecord): string[] {
  return [...failingTests, ...unloadable];
}

export function newFailures(before: CommandRecord | undefined, after: CommandRecord): string[] {
  const old = new Set(before && namedFailures(before));
  return namedFailures(after).filter((name) => !old.has(name));
}

/** The tests and files that fail in `after` alone. Two tests of one name are told apart. */
export function brokenSince(before: Ledger, after: Ledger): string[] {
  return [
    ...compareLedgers(before, after).broken.map(({ id }) => id),
    ...after.unloadable.filter((path) => !before.unloadable.includes(path)),
  ];
}

/** An old failure excuses only itself. `unknown`: nothing looks new, but nothing shows that. */
export function compareFailures(before: Measured, after: Measured): "same" | "unknown" | "new" {
  const [was, now] = [before.ledger, after.ledger];
  if (before.record.status !== after.record.status) return "new";
  if (brokenSince(was, now).length > 0 || now.unnamed.failed > was.unnamed.failed) return "new";
  if (after.record.status === "timed_out") return "unknown";

  // A pipe hid the old failure's exit code, so this one is another program's.
  if (before.record.exitCode === 0 && after.record.exitCode !== 0) return "new";

  // A runner that crashes before it can name any test has not failed in the old way.
  if (hasFailure(was) && !hasFailure(now)) return "new";
  if (!isAmong(after.complaints, before.complaints)) return "new";

  const namesFailures = entriesThat("failed", now).length > 0;
  if (namesFailures && now.unnamed.failed === 0) return "same";
  if (after.digest !== undefined && after.digest === before.digest) return "same";
  if (!isAmong(symptoms(after.record.output), symptoms(before.record.output))) return "new";

  const isAccountedFor = after.complaints.length > 0 || now.unloadable.length > 0;
  return isAccountedFor && now.unnamed.failed === 0 ? "same" : "unknown";
}

/** Why a failure says nothing of the code, as a clause. Undefined when it does, or for a pass. */
export function whyUnseen({ record, ledger, complaints }: Measured): string | undefined {
  const { command, status, exitCode, diagnostics = [] } = record;
  if (status !== "failed") return status === "timed_out" ? timedOutWords(record) : undefined;

  // Some runners exit with the number of their failures.
  const { passed, failed } = countsOf(ledger);
  const cause = exitCode !== null && exitCode !== failed && SHELL_EXITS.get(exitCode);
  if (cause) return `${cause} (exit ${exitCode})`;

  if (passed + failed > 0 || complaints.length > 0) return undefined;

  const lacks = diagnostics.find(
    ({ kind }) => kind === "missing_command" || kind === "missing_dependency",
  );
  if (lacks) return `could not start (${lacks.message})`;

  const isSuite = ledger.unloadable.length > 0 || isRunnerCommand(command, []);
  return isSuite ? "failed before it ran any test" : undefined;
}

/** Two runs on the base as one: what failed in either is old, and only what passed in both holds. */
export function mergeRuns(first: Measured, second: Measured): Measured {
  if (whyUnseen(second) || second.ledger.problems.length > 0) return first;

  const again = new Map(second.ledger.entries.map(({ id, result }) => [id, result]));
  const known = new Set(first.ledger.entries.map(({ id }) => id));

  function merged(entry: LedgerEntry): LedgerEntry {
    const other = again.get(entry.id);
    if (entry.result === "failed" || other === "failed") return { ...entry, result: "failed" };
    return other === "passed" ? entry : { ...entry, result: "skipped" };
  }

  const entries = [
    ...first.ledger.entries.map(merged),
    ...entriesThat("failed", second.ledger).filter(({ id }) => !known.has(id)),
  ];
  const shown = first.record.status === "passed" ? second : first;
  const varying = new Set([...failingOtherwise(first, second), ...failingOtherwise(second, first)]);
  const failingTests = [...new Set([...first.record.failingTests, ...second.record.failingTests])];

  return {
    ...shown,
    record: { ...shown.record, failingTests },
    ledger: { ...shown.ledger, entries },
    causes: shown.causes?.filter(([test]) => !varying.has(test)),
    unsteady: [...new Set([...(first.unsteady ?? []), ...differences(first, second)])],
  };
}

function differences(first: Measured, second: Measured): string[] {
  const [there, back] = [
    compareLedgers(first.ledger, second.ledger),
    compareLedgers(second.ledger, first.ledger),
  ];
  const tests = [...there.mended, ...back.mended].map(({ id }) => id);

  return first.record.status === second.record.status ? tests : [...tests, first.record.command];
}

/** What fails in every one of `runs`, and on the base only now and then. That excuses nothing. */
export function failingByChance({ unsteady = [] }: Measured, runs: readonly Measured[]): string[] {
  const failures = runs.map(({ record, ledger }) => {
    const tests = entriesThat("failed", ledger).map(({ id }) => id);
    return new Set(tests.length > 0 ? tests : [record.command]);
  });
  return unsteady.filter((id) => failures.every((failed) => failed.has(id)));
}

/** Whether each item is in `known`, and as often. */
function isAmong(items: readonly string[], known: readonly string[]): boolean {
  const left = new Map<string, number>();
  for (const item of known) left.set(item, (left.get(item) ?? 0) + 1);

  return items.every((item) => {
    const times = left.get(item) ?? 0;
    left.set(item, times - 1);
    return times > 0;
  });
}

/** The lines that speak of an error or, if none does, all lines. */
function symptoms(output: string): string[] {
  const lines = output.split("\n").filter((line) => !NOISE.test(line) && !says("epilogue", line));
  const errors = lines.filter((line) => ERROR_LINE.test(line));

  return (errors.length > 0 ? errors : lines).map((line) => shapeOf(withoutIncidentals(line)));
}

/** A text without its numbers. */
export function shapeOf(text: string): string {
  return text
    .replace(/\d[\d.]*/g, "0")
    .replace(/\s+/g, " ")
    .trim();
}

function withoutIncidentals(text: string): string {
  return INCIDENTAL.reduce((rest, pattern) => rest.replace(pattern, ""), text);
}

function digestOf(output: string): string {
  const text = withoutIncidentals(output).replace(/\s+/g, " ");
  return createHash("sha256").update(text).digest("hex");
}
