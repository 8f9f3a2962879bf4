// Node starts a program by forking, which stops its thread for a time that grows with its memory:
// over 20 ms in a server. So the server has a small process, the launcher, start programs for it.
import { type ChildProcess, fork } from "node:child_process";
import {
  type LauncherAnswer,
  type LauncherOrder,
  type LauncherOutput,
  TASKS,
  type Tasks,
} from "./launcher-tasks.js";
import { type Launch, type ProcessRequest, type ProcessResult, StartError } from "./process.js";
import type { CommandRequest } from "./sandbox.js";

type Hear = (message: LauncherAnswer | LauncherOutput) => void;

interface Launcher {
  child: ChildProcess;
  waiting: Map<number, Hear>;
}

let wanted = false;
let launcher: Launcher | undefined;
let lastId = 0;

/** From now on `launch` uses the launcher, which ends with this process. */
export function useLauncher(): void {
  wanted = true;
  launcher ??= startLauncher();
}

export function launchCommand(
  command: Launch,
  {
    input,
    timeoutMs,
    stdoutLimit,
    signal,
    onOutput,
  }: ProcessRequest & Pick<CommandRequest, "signal" | "onOutput">,
): Promise<ProcessResult> {
  const request = { input, timeoutMs, stdoutLimit };
  return launch("command", { launch: command, request }, signal, onOutput);
}

/** Runs a task in the launcher or, if none is wanted, here. */
export async function launch<Name extends keyof Tasks>(
  name: Name,
  input: Tasks[Name]["input"],
  signal?: AbortSignal,
  onOutput?: CommandRequest["onOutput"],
): Promise<Tasks[Name]["result"]> {
  if (!wanted) return TASKS[name](input, signal, onOutput);

  launcher ??= startLauncher();
  const { child, waiting } = launcher;
  const id = ++lastId;

  // A failure to send means that the launcher has ended, which settles every call.
  const send = (order: LauncherOrder): void => void child.send(order, () => {});
  const abort = (): void => send({ id, kind: "abort" });
  const answered = new Promise<LauncherAnswer>((settle) => {
    waiting.set(id, (message) => {
      if (!("chunk" in message)) return settle(message);

      onOutput?.(message.chunk);
      send({ id, kind: "heard" });
    });
  });

  child.channel?.ref();
  send({ id, kind: "start", name, input, listens: onOutput !== undefined });
  signal?.addEventListener("abort", abort);
  if (signal?.aborted) abort();

  const answer = await answered;
  signal?.removeEventListener("abort", abort);
  waiting.delete(id);
  if (waiting.size === 0) child.channel?.unref();

  if ("result" in answer) return answer.result as Tasks[Name]["result"];
  throw answer.beforeStart ? new StartError(answer.problem) : new Error(answer.problem);
}

function startLauncher(): Launcher {
  // In a group of its own, so that Ctrl-C leaves the server to end its commands.
  const child = fork(new URL("./launcher-main.js", import.meta.url), {
    env: {},
    execArgv: ["--max-semi-space-size=1"],
    detached: true,
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const waiting = new Map<number, Hear>();

  function ended(): void {
    if (launcher?.child === child) launcher = undefined;

    const problem = "The process that starts Forge's commands has ended.";
    for (const [id, settle] of waiting) settle({ id, problem, beforeStart: false });
  }

  child.on("message", (message: Parameters<Hear>[0]) => waiting.get(message.id)?.(message));
  child.on("error", ended).on("disconnect", ended).unref();
  child.channel?.unref();
  return { child, waiting };
}
