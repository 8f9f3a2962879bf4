// Gives each commit of a project what `verify` works with, as a run would.
import { join } from "node:path";
import { configAt } from "../../src/cli/local/input.js";
import { DEFAULT_IDENTITY } from "../../src/engine/local-run.js";
import { manifestDigest } from "../../src/project/manifests.js";
import { findProject } from "../../src/project/project.js";
import { prepareParts } from "../../src/proof/parts.js";
import type { Workspaces } from "../../src/workspace/open.js";
import { scratchDir } from "../support/scratch.js";
import { copyRepository, type Fix, type Repository } from "./repository.js";

type Prepared = Awaited<ReturnType<typeof prepareParts>>;

export interface OpenProject {
  repository: Repository;
  /** On the fix's parent. Commits with the same manifests and commands share one set-up. */
  prepare(fix: Fix): Promise<Prepared>;
  dispose(): Promise<void>;
}

export async function openProject(
  workspaces: Workspaces,
  name: string,
  path: string,
): Promise<OpenProject> {
  const repository = copyRepository(path, join(scratchDir(), "project.git"));
  const request = { repositoryKey: name, runId: name, identity: DEFAULT_IDENTITY };
  const workspace = await workspaces.open(request);
  const setUps = new Map<string, Prepared>();

  async function prepare({ commit: fixed, parent: commit }: Fix): Promise<Prepared> {
    const { history } = workspace;
    await workspace.ensureCommit(repository, fixed);

    const config = await configAt(history, commit);
    const project = await findProject(history, commit, config);
    const { setup, env, needs } = project;
    const key = JSON.stringify([await manifestDigest(history, commit), setup, env, needs]);

    const context = { redact: (text: string) => text, signal: new AbortController().signal };
    const ready =
      setUps.get(key) ??
      (await prepareParts({ ...context, workspace, commit, config, project, trusted: true }));
    setUps.set(key, ready);

    return ready.ok ? { ok: true, parts: { ...ready.parts, project, config } } : ready;
  }

  return { repository, prepare, dispose: workspace.dispose };
}
