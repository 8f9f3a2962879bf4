import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { Duplex } from "node:stream";
import { codeOf } from "../domain/errors.js";
import { boundedOutput } from "./output.js";
import type { CommandRequest, CommandResult } from "./sandbox.js";

/** Without --norc, bash reads ~/.bashrc when its input is a socket, as Node's pipes are. */
export const BASH = ["/bin/bash", "--norc", "-c"] as const;

/** The launched program may write what it likes here, for `ProcessResult.report`. */
export const REPORT_FD = 4;
/** The launched program can read `Launch.data` here. */
export const DATA_FD = 5;
const STARTED_FD = 3;
export const CLOSE_OURS = [STARTED_FD, REPORT_FD, DATA_FD].map((fd) => `${fd}>&-`).join(" ");

/** How long output is awaited from a process that outlives its command and ignores SIGTERM. */
const DRAIN_MS = 2000;
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface Launch {
  /** Ends with `commandLine(…)`. */
  argv: readonly string[];
  cwd: string;
  env: Record<string, string>;
  data?: string;
}

/** The part of a command's request that is not in its `Launch`. */
export type ProcessRequest = Pick<CommandRequest, "input" | "timeoutMs" | "stdoutLimit">;

export interface ProcessResult extends Omit<CommandResult, "refusedHosts"> {
  report: string;
}

/** No more is read until the promise, if there is one, is settled. */
export type OutputListener = (chunk: Buffer) => Promise<void> | void;

/** The sandbox broke before the command began, so the output is not the command's. */
export class StartError extends Error {
  override readonly name = "StartError";

  constructor(readonly reason: string) {
    super(`The sandbox could not start the command: ${reason}`);
  }
}

export function shellWord(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/** The arguments that run `prelude`, announce that start-up went well, and become the command. */
export function commandLine(
  request: Pick<CommandRequest, "script" | "args">,
  prelude = ":",
): string[] {
  const starter = `${prelude} && printf . >&${STARTED_FD} && exec "$@" ${CLOSE_OURS}`;

  return [...BASH, starter, "forge", ...BASH, request.script, "bash", ...(request.args ?? [])];
}

/**
 * Descriptors that Forge's parent left open would pass through bubblewrap, so they are closed.
 *
 * Node's pipes are sockets, on which `echo > /dev/stderr` fails, so output is relayed from a real
 * pipe. The relay ignores SIGTERM, to finish its work while the command's leftovers are ended.
 */
function wrapperScript(request: ProcessRequest): string {
  const merge = request.stdoutLimit === undefined ? ">&2" : "";

  return [
    `for fd in /dev/fd/*; do ((\${fd##*/} > ${DATA_FD})) && eval "exec \${fd##*/}>&-"; done`,
    "trap '' TERM; exec 2> >(command -p cat <&0 >&2 &); trap - TERM",
    `exec "$@" ${merge}`,
  ].join("\n");
}

/** Runs a program in a process group of its own, and ends that whole group. */
export async function runProcess(
  launch: Launch,
  request: ProcessRequest,
  signal?: AbortSignal,
  onOutput?: OutputListener,
): Promise<ProcessResult> {
  const startedAt = performance.now();
  const child = await spawnGroup(launch, request);
  const closed = new Promise((resolve) => child.once("close", resolve));

  let ending: CommandResult["ending"] = "exited";
  function stop(reason: CommandResult["ending"]): void {
    if (ending === "exited") ending = reason;
    // Signalling bubblewrap alone, just after it starts, can leave the command running.
    signalGroup(child, "SIGKILL");
  }

  const collected = collect(child, request.stdoutLimit, () => stop("too_much_output"));
  if (onOutput) relay(child, onOutput);
  if (request.input) pipeAt(child, 0).end(request.input);
  pipeAt(child, DATA_FD).end(launch.data);

  const abort = (): void => stop("aborted");
  const timer = setTimeout(() => stop("timed_out"), Math.min(request.timeoutMs, MAX_TIMER_MS));
  signal?.addEventListener("abort", abort);
  if (signal?.aborted) abort();

  await once(child, "exit");
  clearTimeout(timer);
  signal?.removeEventListener("abort", abort);
  await endLeftovers(child, closed);

  const { started, ...streams } = collected();
  if (ending === "exited" && !started) {
    throw new StartError(streams.output.trim() || `exit code ${exitCodeOf(child)}`);
  }

  return {
    ending,
    exitCode: ending === "exited" ? exitCodeOf(child) : null,
    durationMs: Math.round(performance.now() - startedAt),
    ...streams,
  };
}

async function spawnGroup(launch: Launch, request: ProcessRequest): Promise<ChildProcess> {
  const [bash, ...flags] = BASH;

  try {
    const child = spawn(bash, [...flags, wrapperScript(request), "forge", ...launch.argv], {
      cwd: launch.cwd,
      env: launch.env,
      detached: true,
      stdio: [request.input ? "pipe" : "ignore", "pipe", "pipe", "pipe", "pipe", "pipe"],
    });
    await once(child, "spawn");

    // A command need not read its input, and a broken pipe tells nothing that its ending does not.
    for (const stream of child.stdio) stream?.on("error", () => {});
    return child;
  } catch (error) {
    switch (codeOf(error)) {
      case "E2BIG":
        throw new StartError("it is too long. Put long text in a file.");
      case "ERR_INVALID_ARG_VALUE":
        throw new StartError("it has a NUL character.");
      case "ENOENT":
        throw new StartError(`${bash} or the directory ${launch.cwd} does not exist.`);
      default:
        throw error;
    }
  }
}

/** Starts reading the child's streams. The returned function gives what has arrived. */
function collect(
  child: ChildProcess,
  stdoutLimit: number | undefined,
  onOverflow: () => void,
): () => { started: boolean; output: string; stdout: Buffer; report: string } {
  const output = boundedOutput();
  const stdout: Buffer[] = [];
  let room = stdoutLimit ?? 0;
  let started = false;
  let report = "";

  pipeAt(child, 1).on("data", (chunk: Buffer) => {
    if (room > 0) stdout.push(chunk.subarray(0, room));
    room -= chunk.length;
    if (room < 0) onOverflow();
  });
  pipeAt(child, 2).on("data", output.add);
  pipeAt(child, STARTED_FD).on("data", () => {
    started = true;
  });
  pipeAt(child, REPORT_FD).on("data", (chunk: Buffer) => {
    report += chunk;
  });
  pipeAt(child, DATA_FD).resume();

  return () => ({ started, output: output.text(), stdout: Buffer.concat(stdout), report });
}

/** Once the command has ended little is left, and all of it must be read before the pipe closes. */
function relay(child: ChildProcess, onOutput: OutputListener): void {
  const stream = pipeAt(child, 2);
  let hasEnded = false;

  stream.on("data", (chunk: Buffer) => {
    const heard = onOutput(chunk);
    if (!heard || hasEnded) return;

    stream.pause();
    void heard.then(() => stream.resume());
  });
  child.once("exit", () => {
    hasEnded = true;
    stream.resume();
  });
}

async function endLeftovers(child: ChildProcess, closed: Promise<unknown>): Promise<void> {
  signalGroup(child, "SIGTERM");

  await new Promise((resolve) => {
    // After a stall of the event loop timers run first: let waiting output be read as well.
    const timer = setTimeout(() => setImmediate(resolve), DRAIN_MS);
    void closed.then(() => resolve(clearTimeout(timer)));
  });

  signalGroup(child, "SIGKILL");
  for (const stream of child.stdio) stream?.destroy();
}

function signalGroup(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (child.pid !== undefined) process.kill(-child.pid, signal);
  } catch (error) {
    // The group is gone. macOS answers EPERM when only zombies remain in it.
    if (codeOf(error) !== "ESRCH" && codeOf(error) !== "EPERM") throw error;
  }
}

function pipeAt(child: ChildProcess, fd: number): Duplex {
  const stream = child.stdio[fd];
  if (!(stream instanceof Duplex)) throw new Error(`Descriptor ${fd} is not a pipe.`);
  return stream;
}

/** As a shell reports it: 128 plus the number of a fatal signal. */
function exitCodeOf(child: ChildProcess): number {
  return child.exitCode ?? 128 + constants.signals[child.signalCode ?? "SIGKILL"];
}
