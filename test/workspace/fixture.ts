import { join } from "node:path";
import { expect } from "vitest";
import { createSandbox } from "../../src/project/machine.js";
import { createWorkspaces } from "../../src/workspace/open.js";
import { createRepository } from "../support/git.js";
import { sandboxKind } from "../support/machine.js";
import { tempDir } from "../support/temp.js";

export const identity = { name: "forge[bot]", email: "forge@example.invalid" };
export const limits = { timeoutMs: 60_000 };
export const ODD_PATHS = ["a b", "line\nbreak", "-rf", "-", ":(top)x", "*", "é/文.txt", 'q"\\'];

const sandboxes = {
  [sandboxKind]: await createSandbox({ kind: sandboxKind }),
  none: await createSandbox({ kind: "none" }),
};

export function workspacesIn(dataDir, kind = sandboxKind) {
  const workspaces = createWorkspaces({ dataDir, sandbox: sandboxes[kind] });
  const open = (runId = "run-1") => workspaces.open({ repositoryKey: "42", runId, identity });
  return { ...workspaces, open };
}

/** A repository with `files`, and a workspace that has fetched it. `prepare` may commit more. */
export async function openProject(files, { prepare = (_origin) => {}, kind = sandboxKind } = {}) {
  const dir = tempDir();
  const origin = join(dir, "origin");
  createRepository(origin, files);
  prepare(origin);

  const dataDir = join(dir, "data: dir");
  const workspaces = workspacesIn(dataDir, kind);
  const workspace = await workspaces.open();
  const remote = { url: origin };
  const start = await workspace.fetch(remote, "refs/heads/main");

  return { dir, origin, remote, dataDir, workspaces, workspace, history: workspace.history, start };
}

export async function openCheckout(files, options) {
  const project = await openProject(files, options);
  return { ...project, checkout: await project.workspace.checkout(project.start) };
}

/** Runs a command that has to succeed, and returns its output. */
export async function sh(checkout, command) {
  const result = await checkout.run(`set -e\n${command}`, limits);
  expect(result, result.output).toMatchObject({ exitCode: 0 });
  return result.output.trimEnd();
}

export async function snapshotOf(checkout, paths) {
  const snapshot = await checkout.snapshot(paths);
  expect(snapshot, snapshot.message).toMatchObject({ ok: true });
  return snapshot;
}

/** `{ path: status }` between two trees. */
export async function statuses(history, from, to) {
  const changes = await history.changes(from, to);
  return Object.fromEntries(changes.map((change) => [change.path, change.status]));
}

/** Takes a snapshot, and returns its `statuses` against the start commit. */
export async function changesSoFar({ history, start, checkout }, paths) {
  return statuses(history, start, (await snapshotOf(checkout, paths)).tree);
}
