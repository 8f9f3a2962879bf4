import { condenseTestOutput } from "../core/condense.js";
import type { CommandRecord } from "../core/evidence.js";
import { readTestOutput } from "../core/runners/reader.js";
import type { TestOutput, TestResult } from "../core/test-output.js";
import { clip, keepEnds, stripAnsi } from "../core/truncate.js";
import { lines } from "../core/words.js";
import type { Checkout } from "../workspace/workspace.js";

const TIMEOUT_MS = 20 * 60_000;
const KEPT_OUTPUT = 8000;
const KEPT_TESTS = 5000;
const KEPT_DIAGNOSTICS = 20;
const KEPT_EXCERPT = 1000;

export interface CommandContext {
  redact(text: string): string;
  signal: AbortSignal;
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
  read: TestOutput;
}

/** Runs one of the project's commands. An abort throws: a cut-short command proves nothing. */
export async function observe(
  { redact, signal }: CommandContext,
  checkout: Checkout,
  command: string,
  { preamble, timeoutMs = TIMEOUT_MS, ...options }: MeasureOptions = {},
): Promise<Observation> {
  const limits = { timeoutMs: Math.min(timeoutMs, TIMEOUT_MS), signal };
  const result = await checkout.run(lines(preamble, command), { ...limits, ...options });
  signal.throwIfAborted();

  const { ending, exitCode, durationMs, refusedHosts } = result;
  const refusal =
    refusedHosts.length > 0 &&
    `Forge refused connections to ${refusedHosts.join(", ")}. ` +
      "The operator can allow a host with FORGE_REGISTRIES.";
  const output = redact(lines(stripAnsi(result.output).trimEnd(), refusal));
  const read = readTestOutput(output, checkout.root);

  const record: CommandRecord = {
    command,
    status: ending === "timed_out" ? "timed_out" : exitCode === 0 ? "passed" : "failed",
    exitCode,
    durationMs: Math.round(durationMs),
    output: keepEnds(condenseTestOutput(output), KEPT_OUTPUT),
    failingTests: [],
    ...(read.runners.length > 0 && { totals: totalsOf(read) }),
    ...(exitCode !== 0 && failuresIn(read)),
  };
  return { record, read };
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

function failuresIn(read: TestOutput): Partial<CommandRecord> {
  const failing = testsThat("failed", read).map(({ id }) => id);
  const diagnostics = read.diagnostics.slice(0, KEPT_DIAGNOSTICS).map((found) => ({
    kind: found.kind,
    message: clip(found.message, 300),
    excerpt: keepEnds(found.excerpt, KEPT_EXCERPT),
  }));

  return {
    failingTests: [...new Set(failing)].slice(0, KEPT_TESTS),
    unloadable: read.unloadable.slice(0, KEPT_TESTS),
    diagnostics,
  };
}
