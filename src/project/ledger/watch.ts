// Runs a command, and keeps the ledger of its tests.
import type { Ledger, LedgerProblem } from "../../domain/ledger.js";
import type { TestOutput, TestProgress } from "../../domain/test-output.js";
import { createOutputReader } from "../../ecosystems/read-output.js";
import type { CommandResult } from "../../sandbox/sandbox.js";
import type { Checkout, RunOptions } from "../../workspace/workspace.js";
import { emptyAccount, TOO_LARGE } from "./account.js";
import { assembleLedger } from "./assemble.js";
import { collectReports, hookedProgress } from "./collect.js";
import { newHooks } from "./hooks.js";
import { outputLines } from "./lines.js";
import { follow, furthest, type Glance, type Onlooker } from "./progress.js";

const TIMED_OUT: LedgerProblem = { kind: "unfinished", message: "the command timed out" };

export interface WatchOptions extends Pick<RunOptions, "timeoutMs" | "network" | "services"> {
  signal: AbortSignal;
  redact(text: string): string;
  /** forge.yml's `reports`. */
  reports: readonly string[];
  onlooker?: Onlooker;
}

interface Watched {
  result: CommandResult;
  read: TestOutput;
  ledger: Ledger;
  /** For a command that timed out after its tests had begun. */
  progress?: TestProgress;
}

/** An abort throws: a cut-short command proves nothing. */
export async function runWatched(
  checkout: Checkout,
  script: string,
  { redact, reports, onlooker, ...limits }: WatchOptions,
): Promise<Watched> {
  const { signal, network } = limits;
  // What set-up builds is copied and kept, and must not hold the path of a hook.
  const hooks = network ? undefined : newHooks();
  const reader = createOutputReader(checkout.root);
  const stream = outputLines(redact, reader.push);
  let bytes = 0;

  function onOutput(chunk: Buffer): void {
    bytes += chunk.length;
    stream.add(chunk);
  }

  async function glance(): Promise<Glance> {
    const hooked = hooks && (await hookedProgress({ checkout, hooks, signal }));
    return { progress: hooked && furthest(hooked, reader.progress()), bytes };
  }

  function run(stop: AbortSignal): Promise<CommandResult> {
    const options = { ...limits, signal: stop, args: hooks?.args, onOutput };
    return checkout.run((hooks?.install ?? "") + script, options);
  }

  const result = await (onlooker ? runFollowed(run, signal, onlooker, glance) : run(signal));
  signal.throwIfAborted();

  // A checkout whose dependencies could not be installed answers without running anything.
  if (bytes === 0) stream.add(Buffer.from(result.output));
  const isWhole = stream.end();
  const read = reader.finish();

  const collected = hooks
    ? await collectReports({ checkout, hooks, signal }, reports, read.runners)
    : { hooked: emptyAccount(), files: [], reports: [], problems: [] };
  if (!isWhole) collected.problems.push(TOO_LARGE);
  if (result.ending === "timed_out") collected.problems.unshift(TIMED_OUT);

  const ledger = assembleLedger({ ...collected, read, succeeded: result.exitCode === 0 }, redact);
  const progress = result.ending === "timed_out" ? (await glance()).progress : undefined;
  return { result, read, ledger, progress };
}

/** A command that stalls is ended, as if its time had run out. */
async function runFollowed(
  run: (stop: AbortSignal) => Promise<CommandResult>,
  signal: AbortSignal,
  onlooker: Onlooker,
  glance: () => Promise<Glance>,
): Promise<CommandResult> {
  const over = new AbortController();
  const running = run(AbortSignal.any([signal, over.signal])).finally(() => over.abort());
  const following = follow(onlooker, glance, over.signal).finally(() => over.abort());
  await Promise.allSettled([running, following]);

  const [result, hasStalled] = await Promise.all([running, following]);
  return hasStalled && result.ending === "aborted" ? { ...result, ending: "timed_out" } : result;
}
