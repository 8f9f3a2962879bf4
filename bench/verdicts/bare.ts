// Runs a project's commands on a fix, and goes by their exit codes. `verify` has no part in it.
import { type Observation, observe } from "../../src/project/command.js";
import type { Verifier } from "../../src/proof/parts.js";
import type { Checkout } from "../../src/workspace/workspace.js";
import { timeOf } from "../support/statistics.js";
import type { Files } from "./languages.js";
import type { Fix, Repository } from "./repository.js";

const TIMEOUT_MS = 10 * 60_000;

export interface Bare {
  /** That the suite passes with the fix and fails with the no-op, and how long the commands take. */
  confirm(
    suite: string,
    focused: string,
    noOp: Files,
  ): Promise<{ unfit: string } | { checksMs: number; focusedMs: number }>;
  /** Whether the command passed on the fix, when `confirm` ran it. */
  passes(command: string): boolean;
  runWith(files: Files, command: string, timeoutMs: number): Promise<Observation>;
}

/** `checkout` is a fresh one of the fix. */
export function openBare(
  { repository, fix, parts }: { repository: Repository; fix: Fix; parts: Verifier },
  checkout: Checkout,
): Bare {
  const { build, checks } = parts.project;
  const exits = new Map<string, number | null>();
  let onFix = exits;

  async function run(...commands: string[]): Promise<void> {
    for (const command of commands) {
      exits.set(command, (await checkout.run(command, { timeoutMs: TIMEOUT_MS })).exitCode);
    }
  }

  async function withFiles<Result>(files: Files, work: () => Promise<Result>): Promise<Result> {
    const write = (path: string, text: string): Promise<unknown> =>
      checkout.files.write(path, Buffer.from(text));

    for (const [path, text] of Object.entries(files)) await write(path, text);
    await run(...build);
    const result = await work();

    for (const path of Object.keys(files)) await write(path, repository.text(fix.commit, path));
    return result;
  }

  return {
    async confirm(suite, focused, noOp) {
      const checksMs = Math.round(await timeOf(() => run(...build, ...checks)));
      if (exits.get(suite) !== 0) return { unfit: "its own tests fail here" };

      const focusedMs = Math.round(await timeOf(() => run(focused)));
      onFix = new Map(exits);
      await withFiles(noOp, () => run(suite));
      return exits.get(suite) === 0
        ? { unfit: "its tests pass without it" }
        : { checksMs, focusedMs };
    },

    passes: (command) => onFix.get(command) === 0,

    runWith: (files, command, timeoutMs) =>
      withFiles(files, () => observe(parts, checkout, command, { timeoutMs })),
  };
}
