import { join } from "node:path";
import { parseRepositoryConfig } from "../../src/config/repository.js";
import { createRecorder } from "../../src/core/recorder.js";
import { localTask } from "../../src/intake/issue.js";
import { startAt, startRun } from "../../src/run/start.js";
import { createSandbox } from "../../src/sandbox/create.js";
import { createFileLog } from "../../src/store/file-log.js";
import { setUp } from "../../src/verify/environment/set-up.js";
import { findProject } from "../../src/verify/project.js";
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
    const rulesCommit = trusted ? commit : await history.commit(commit, [], "Default branch");

    const log = createFileLog();
    const start = await startAt(history, commit, rulesCommit);
    const recorder = createRecorder(log, await startRun(log, history, localTask("Fix"), start));
    const { config } = parseRepositoryConfig(files[".github/forge.yml"]);
    const project = await findProject(history, commit, config);

    const { signal } = new AbortController();
    const context = { workspace, recorder, config, project, signal, redact: (text) => text };
    const result = await setUp(context);
    const finished = (await log.read()).find(({ type }) => type === "setup_finished");

    return { ...context, ...result, commit, ran: finished?.commands.map((it) => it.command) };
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
