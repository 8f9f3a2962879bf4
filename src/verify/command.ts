import { condenseTestOutput } from "../core/condense.js";
import type { CommandRecord } from "../core/evidence.js";
import { keepEnds, stripAnsi } from "../core/truncate.js";
import { lines } from "../core/words.js";
import type { Checkout } from "../workspace/workspace.js";
import { failingTests } from "./failures.js";

const TIMEOUT_MS = 20 * 60_000;
const KEPT_OUTPUT = 8000;

export interface CommandContext {
  redact(text: string): string;
  signal: AbortSignal;
}

/** Runs one of the project's commands. An abort throws: a cut-short command proves nothing. */
export async function measure(
  { redact, signal }: CommandContext,
  checkout: Checkout,
  command: string,
  options: { network?: boolean } = {},
): Promise<CommandRecord> {
  const result = await checkout.run(command, { timeoutMs: TIMEOUT_MS, signal, ...options });
  signal.throwIfAborted();

  const { ending, exitCode, durationMs, refusedHosts } = result;
  const refusal =
    refusedHosts.length > 0 &&
    `Forge refused connections to ${refusedHosts.join(", ")}. ` +
      "The operator can allow a host with FORGE_REGISTRIES.";
  const output = redact(lines(stripAnsi(result.output).trimEnd(), refusal));

  return {
    command,
    status: ending === "timed_out" ? "timed_out" : exitCode === 0 ? "passed" : "failed",
    exitCode,
    durationMs: Math.round(durationMs),
    output: keepEnds(condenseTestOutput(output), KEPT_OUTPUT),
    failingTests: exitCode === 0 ? [] : failingTests(output),
  };
}

/** Runs the commands in order, up to and including the first that fails. */
export async function measureUntilFailure(
  context: CommandContext,
  checkout: Checkout,
  commands: readonly string[],
  options: { network?: boolean } = {},
): Promise<CommandRecord[]> {
  const records: CommandRecord[] = [];

  for (const command of commands) {
    const record = await measure(context, checkout, command, options);
    records.push(record);
    if (record.status !== "passed") break;
  }
  return records;
}
