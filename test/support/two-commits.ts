// What `verify` needs, with no run: a real repository, workspace and sandbox.
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { configAt } from "../../src/cli/local/input.js";
import { createSandbox } from "../../src/project/machine.js";
import { prepareParts } from "../../src/proof/parts.js";
import { createWorkspaces } from "../../src/workspace/open.js";
import { commitFiles, createRepository } from "./git.js";
import { sandboxKind } from "./machine.js";
import { tempDir } from "./temp.js";

const identity = { name: "Forge", email: "forge@example.invalid" };
const plainSandbox = await createSandbox({ kind: sandboxKind });

/** `files` are the base, and `change` is committed on top. Set-up has run on the base. */
export async function twoCommits(files, change, sandbox = plainSandbox) {
  const dir = tempDir();
  const url = join(dir, "repository");
  const base = createRepository(url, files);
  const head = commitFiles(url, change);

  const workspaces = createWorkspaces({ dataDir: join(dir, "data"), sandbox });
  const workspace = await workspaces.open({ repositoryKey: "local", runId: "verify", identity });
  onTestFinished(() => workspace.dispose());
  await workspace.fetch({ url }, "HEAD");

  const ready = await prepareParts({
    workspace,
    commit: base,
    config: await configAt(workspace.history, base),
    redact: (text) => text,
    signal: new AbortController().signal,
  });
  if (!ready.ok) throw new Error(ready.detail);

  return { base, head, parts: ready.parts };
}
