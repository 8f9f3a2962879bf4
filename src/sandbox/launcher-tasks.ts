// What the launcher can do, and the messages to and from it.
import { execFile } from "node:child_process";
import {
  type Launch,
  type OutputListener,
  type ProcessRequest,
  type ProcessResult,
  runProcess,
} from "./process.js";

const MAX_OUTPUT_BYTES = 2 ** 30;

interface GitCall {
  cwd: string;
  args: readonly string[];
  env: Readonly<Record<string, string>>;
  input?: Buffer | string;
  timeoutMs?: number;
}

export interface GitResult {
  /** Undefined when git did not exit by itself. */
  exitCode: number | undefined;
  stdout: Buffer;
  stderr: string;
}

export interface Tasks {
  command: { input: { launch: Launch; request: ProcessRequest }; result: ProcessResult };
  git: { input: GitCall; result: GitResult };
}

export type LauncherOrder = { id: number } & (
  | { kind: "start"; name: keyof Tasks; input: Tasks[keyof Tasks]["input"]; listens: boolean }
  | { kind: "abort" }
  /** The last chunk of output has been dealt with, so the next may come. */
  | { kind: "heard" }
);

export interface LauncherOutput {
  id: number;
  chunk: Buffer;
}

export type LauncherAnswer =
  { id: number; result: unknown } | { id: number; problem: string; beforeStart: boolean };

export const TASKS: {
  [Name in keyof Tasks]: (
    input: Tasks[Name]["input"],
    signal?: AbortSignal,
    onOutput?: OutputListener,
  ) => Promise<Tasks[Name]["result"]>;
} = {
  command: ({ launch, request }, signal, onOutput) => runProcess(launch, request, signal, onOutput),
  git: runGit,
};

/** A run calls this a hundred times, and execa's own work costs more than most of those calls do. */
function runGit(
  { cwd, args, env, input, timeoutMs: timeout }: GitCall,
  signal?: AbortSignal,
): Promise<GitResult> {
  const options = { cwd, env, timeout, encoding: "buffer", maxBuffer: MAX_OUTPUT_BYTES } as const;

  return new Promise((resolve) => {
    const child = execFile("git", args, { ...options, signal }, (error, stdout, stderr) => {
      const exitCode = error ? error.code : 0;
      if (typeof exitCode === "number") return resolve({ exitCode, stdout, stderr: `${stderr}` });

      const reason = error?.killed && timeout && !exitCode ? "timed out" : error?.message;
      resolve({ exitCode: undefined, stdout: Buffer.alloc(0), stderr: `fatal: ${reason}` });
    });

    // Git may exit without reading its input. Its exit code then says why.
    child.stdin?.on("error", () => {}).end(input);
  });
}
