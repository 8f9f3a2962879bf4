import { join } from "node:path";
import { observe } from "../../../src/project/command.js";
import { createSandbox } from "../../../src/project/machine.js";
import { createWorkspaces } from "../../../src/workspace/open.js";
import { createRepository } from "../../support/git.js";
import { sandboxKind } from "../../support/machine.js";
import { tempDir } from "../../support/temp.js";
import { identity } from "../../workspace/fixture.js";

export const sandboxes = {
  [sandboxKind]: await createSandbox({ kind: sandboxKind }),
  none: await createSandbox({ kind: "none" }),
};

/** A checkout of `files`. `run` observes a command in it, with forge.yml's `reports`. */
export async function projectOf(
  files,
  { kind = sandboxKind, tool = undefined, reports = [] } = {},
) {
  const dir = tempDir();
  const origin = join(dir, "origin");
  createRepository(origin, files);

  const workspaces = createWorkspaces({ dataDir: join(dir, "my data"), sandbox: sandboxes[kind] });
  const workspace = await workspaces.open({ repositoryKey: "42", runId: "run-1", identity });
  const commit = await workspace.fetch({ url: origin }, "HEAD");
  const toolchains = tool ? (await workspace.toolchains(tool)).slice(0, 1) : [];
  const checkout = await workspace.checkout(commit, { toolchains });

  const redact = (text) => text.replaceAll("hunter2-secret", "[redacted]");
  const context = { redact, signal: new AbortController().signal, project: { reports } };
  const run = (command, { onlooker = undefined, ...options } = {}) =>
    observe({ ...context, onlooker }, checkout, command, options);
  return { checkout, run };
}

/** `{ id: result }` */
export function resultsOf({ ledger }) {
  return Object.fromEntries(ledger.entries.map(({ id, result }) => [id, result]));
}

export const problemsOf = ({ ledger }) => ledger.problems.map(({ kind }) => kind);
