// Runs commands in one checkout, and sees what they do to its tracked files.
import { type Observation, observe } from "../project/command.js";
import type { EnvironmentContext } from "../project/context.js";
import type { Checkout } from "../workspace/workspace.js";
import { NAME_EVERY_TEST } from "./bench.js";

export interface Watched extends Observation {
  /** The commit's files that the command changed or deleted. Undefined if Forge could not tell. */
  rewritten: string[] | undefined;
}

export type Watcher = (command: string) => Promise<Watched>;

export function watch(context: EnvironmentContext, checkout: Checkout, commit: string): Watcher {
  const { history } = context.workspace;
  let previous: string | undefined;

  async function trackedPaths(): Promise<string[]> {
    const files = await history.listFiles(commit);
    return files.filter(({ type }) => type !== "submodule").map(({ path }) => path);
  }

  async function findRewritten(): Promise<string[] | undefined> {
    const before = previous ?? (await history.treeOf(commit));

    // What a build leaves beside the tracked files can be too much for a snapshot.
    const whole = await checkout.snapshot();
    const snapshot = whole.ok ? whole : await checkout.snapshot(await trackedPaths());
    if (!snapshot.ok) return undefined;

    previous = snapshot.tree;
    if (snapshot.tree === before) return [];

    const tracked = new Set(await trackedPaths());
    return (await history.changedPaths(before, snapshot.tree)).filter((it) => tracked.has(it));
  }

  return async (command) => {
    const seen = await observe(context, checkout, command, { preamble: NAME_EVERY_TEST });
    return { ...seen, rewritten: await findRewritten() };
  };
}
