import { join } from "node:path";
import { parseRepositoryConfig } from "../../src/project/config.js";
import { createSandbox } from "../../src/project/machine.js";
import { findProject } from "../../src/project/project.js";
import { setUp } from "../../src/project/set-up.js";
import { createWorkspaces } from "../../src/workspace/open.js";
import { createRepository } from "../support/git.js";
import { sandboxKind } from "../support/machine.js";
import { tempDir } from "../support/temp.js";
import { identity } from "../workspace/fixture.js";

export const plainSandbox = await createSandbox({ kind: sandboxKind });

/** A repository. Each `begin()` is a new run on it, as far as the end of set-up. */
export function repositoryOf(files, sandbox = plainSandbox) {
  const dir = tempDir();
  const origin = join(dir, "origin");
  createRepository(origin, files);

  const workspaces = createWorkspaces({ dataDir: join(dir, "data"), sandbox });
  let runs = 0;

  async function begin({ repositoryKey = "42", trusted = true } = {}) {
    const workspace = await workspaces.open({ repositoryKey, runId: `run-${++runs}`, identity });
    const { history } = workspace;
    const commit = await workspace.fetch({ url: origin }, "HEAD");
    const { config } = parseRepositoryConfig(files[".github/forge.yml"]);
    const project = await findProject(history, commit, config);

    const { signal } = new AbortController();
    const context = { workspace, config, project, signal, redact: (text) => text };
    let ran: string[] | undefined;
    const result = await setUp(context, commit, {
      trusted,
      async onFinish(commands) {
        ran = commands.map((it) => it.command);
      },
    });

    return { ...context, ...result, commit, ran };
  }
  return { origin, begin };
}

/** A checkout like the agent's, with these edits, and a commit of them. */
export async function edited(run, edits) {
  const checkout = await run.workspace.checkout(run.commit, { dependenciesFrom: run.pristine });
  for (const [path, text] of Object.entries(edits)) {
    await checkout.files.write(path, Buffer.from(text));
  }

  const { tree } = await checkout.snapshot();
  return { checkout, tree, commit: await run.workspace.history.commit(tree, [run.commit], "Edit") };
}
