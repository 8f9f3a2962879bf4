import { type CommandRecord, PROGRESS } from "../domain/evidence.js";
import { countsOf, entriesThat, hasFailure, type Ledger } from "../domain/ledger.js";
import type { TestOutput, TestProgress, TestResult } from "../domain/test-output.js";
import { clip, keepEnds, stripAnsi } from "../text/truncate.js";
import { count, lines } from "../text/words.js";
import type { Checkout } from "../workspace/workspace.js";
import { condenseTestOutput } from "./condense.js";
import type { Onlooker } from "./ledger/progress.js";
import { runWatched } from "./ledger/watch.js";

export const TIMEOUT_MS = 20 * 60_000;
const KEPT_OUTPUT = 8000;
const KEPT_TESTS = 5000;
const KEPT_DIAGNOSTICS = 20;
const KEPT_EXCERPT = 1000;

export interface CommandContext {
  redact(text: string): string;
  signal: AbortSignal;
  project?: { reports: readonly string[]; build?: readonly string[] };
  onlooker?: Onlooker;
}

interface MeasureOptions {
  network?: boolean;
  /** Can only shorten the usual limit. */
  timeoutMs?: number;
  /** Shell lines that run first, and are no part of the command as it is recorded. */
  preamble?: string;
}

/** A command's record, with the test-by-test results that are too many to store. */
export interface Observation {
  record: CommandRecord;
  /** What the output says, which explains failures. Which tests ran is the ledger's to say. */
  read: TestOutput;
  ledger: Ledger;
  /** Redacted, and cut only where the sandbox cut it. */
  output: string;
}

/** Runs one of the project's commands. An abort throws: a cut-short command proves nothing. */
export async function observe(
  { redact, signal, project, onlooker }: CommandContext,
  checkout: Checkout,
  command: string,
  { preamble, timeoutMs = TIMEOUT_MS, network }: MeasureOptions = {},
): Promise<Observation> {
  const { result, read, ledger, progress } = await runWatched(checkout, lines(preamble, command), {
    timeoutMs: Math.min(timeoutMs, TIMEOUT_MS),
    network,
    // A migration in set-up or the build is there for every check. No check leaves anything behind.
    services: network || project?.build?.includes(command) ? "kept" : "fresh",
    signal,
    redact,
    reports: project?.reports ?? [],
    onlooker,
  });

  const { ending, exitCode, durationMs, refusedHosts } = result;
  const refusal =
    refusedHosts.length > 0 &&
    `Forge refused connections to ${refusedHosts.join(", ")}. ` +
      "The operator can allow a host with FORGE_REGISTRIES.";
  const output = redact(lines(stripAnsi(result.output).trimEnd(), refusal));

  // A pipe or `|| true` hides a runner's exit code. Set-up is not there to pass tests.
  const passed = exitCode === 0 && (network === true || !hasFailure(ledger));

  const record: CommandRecord = {
    command,
    status: ending === "timed_out" ? "timed_out" : passed ? "passed" : "failed",
    exitCode,
    durationMs: Math.round(durationMs),
    output: keepEnds(condenseTestOutput(output), KEPT_OUTPUT),
    failingTests: [],
    ...(ledger.source !== "none" && { totals: countsOf(ledger) }),
    ...(!passed && failuresIn(ledger, read)),
  };
  if (progress) record.diagnostics?.push(howFar(progress, redact));

  return { record, read, ledger, output };
}

export async function measure(
  context: CommandContext,
  checkout: Checkout,
  command: string,
  options: MeasureOptions = {},
): Promise<CommandRecord> {
  return (await observe(context, checkout, command, options)).record;
}

/** Runs the commands in order, up to and including the first that fails. */
export async function measureUntilFailure(
  context: CommandContext,
  checkout: Checkout,
  commands: readonly string[],
  options: MeasureOptions = {},
): Promise<CommandRecord[]> {
  const records: CommandRecord[] = [];

  for (const command of commands) {
    const record = await measure(context, checkout, command, options);
    records.push(record);
    if (record.status !== "passed") break;
  }
  return records;
}

export function testsThat(status: TestResult["status"], { tests }: TestOutput): TestResult[] {
  return tests.filter((test) => test.status === status);
}

export function totalsOf(read: TestOutput): NonNullable<TestOutput["totals"]> {
  return (
    read.totals ?? {
      passed: testsThat("passed", read).length,
      failed: testsThat("failed", read).length,
      skipped: testsThat("skipped", read).length,
    }
  );
}

function howFar(
  { passed, running, last = "" }: TestProgress,
  redact: (text: string) => string,
): NonNullable<CommandRecord["diagnostics"]>[number] {
  const name = clip(redact(running ?? last).replace(/\p{Cc}+/gu, " "), 200);
  const where = running ? `${name} was running` : `the last to end was ${name}`;
  const message = `${count(passed, "test")} had passed, and ${where}`;

  return { kind: PROGRESS, message, excerpt: "" };
}

function failuresIn(ledger: Ledger, read: TestOutput): Partial<CommandRecord> {
  const failing = entriesThat("failed", ledger).map(({ name }) => name);
  const diagnostics = read.diagnostics.slice(0, KEPT_DIAGNOSTICS).map((found) => ({
    kind: found.kind,
    message: clip(found.message, 300),
    excerpt: keepEnds(found.excerpt, KEPT_EXCERPT),
  }));

  return {
    failingTests: [...new Set(failing)].slice(0, KEPT_TESTS),
    unloadable: ledger.unloadable.slice(0, KEPT_TESTS),
    diagnostics,
  };
}
