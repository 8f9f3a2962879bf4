// Runs a command, and keeps the ledger of its tests.
import type { Ledger, LedgerProblem } from "../../domain/ledger.js";
import type { TestOutput } from "../../domain/test-output.js";
import { createOutputReader } from "../../ecosystems/read-output.js";
import type { CommandResult } from "../../sandbox/sandbox.js";
import type { Checkout, RunOptions } from "../../workspace/workspace.js";
import { emptyAccount, TOO_LARGE } from "./account.js";
import { assembleLedger } from "./assemble.js";
import { collectReports } from "./collect.js";
import { newHooks } from "./hooks.js";
import { outputLines } from "./lines.js";

const TIMED_OUT: LedgerProblem = { kind: "unfinished", message: "the command timed out" };

export interface WatchOptions extends Pick<RunOptions, "timeoutMs" | "network" | "services"> {
  signal: AbortSignal;
  redact(text: string): string;
  /** forge.yml's `reports`. */
  reports: readonly string[];
}

/** An abort throws: a cut-short command proves nothing. */
export async function runWatched(
  checkout: Checkout,
  script: string,
  { redact, reports, ...limits }: WatchOptions,
): Promise<{ result: CommandResult; read: TestOutput; ledger: Ledger }> {
  const { signal, network } = limits;
  // What set-up builds is copied and kept, and must not hold the path of a hook.
  const hooks = network ? undefined : newHooks();
  const reader = createOutputReader(checkout.root);
  const stream = outputLines(redact, reader.push);
  let hasStreamed = false;

  function onOutput(chunk: Buffer): void {
    hasStreamed = true;
    stream.add(chunk);
  }

  const options = { ...limits, args: hooks?.args, onOutput };
  const result = await checkout.run((hooks?.install ?? "") + script, options);
  signal.throwIfAborted();

  // A checkout whose dependencies could not be installed answers without running anything.
  if (!hasStreamed) stream.add(Buffer.from(result.output));
  const isWhole = stream.end();
  const read = reader.finish();

  const collected = hooks
    ? await collectReports({ checkout, hooks, signal }, reports, read.runners)
    : { hooked: emptyAccount(), files: [], reports: [], problems: [] };
  if (!isWhole) collected.problems.push(TOO_LARGE);
  if (result.ending === "timed_out") collected.problems.unshift(TIMED_OUT);

  const ledger = assembleLedger({ ...collected, read, succeeded: result.exitCode === 0 }, redact);
  return { result, read, ledger };
}
