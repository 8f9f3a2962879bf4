// `forge doctor --repo`: a run's set-up and checks, with no agent in between.
import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { CONFIG_PATHS } from "../../config/repository.js";
import { UserError } from "../../domain/errors.js";
import type { CommandContext } from "../../project/command.js";
import { findProject, type Project } from "../../project/project.js";
import { chooseToolchains } from "../../project/toolchains.js";
import { prepareParts } from "../../proof/parts.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { count, duration, lines, shortSha } from "../../text/words.js";
import { describeLocalRepository } from "../../workspace/local.js";
import { createWorkspaces } from "../../workspace/open.js";
import type { Workspace } from "../../workspace/workspace.js";
import { configAt } from "../local/input.js";
import { type Diagnosis, type Examine, fail, obtain, ok, warn } from "./check.js";
import { examineCommands, gistOf } from "./commands.js";
import { examineCoverage } from "./coverage.js";
import { starterConfig } from "./starter.js";
import { examineSurroundings } from "./surroundings.js";

interface Visit extends CommandContext {
  examine: Examine;
  patienceMs: number;
}

/** Returns a `forge.yml` to start from, if it got far enough to detect the project. */
export async function examineRepository(
  visit: Visit,
  path: string,
  machine: { dataDir: string; sandbox: Sandbox },
): Promise<string | undefined> {
  // A folder of its own, which a server that shares the data directory will not sweep.
  const dataDir = await mkdtemp(join(machine.dataDir, "local-"));
  let workspace: Workspace | undefined;

  async function fetchHead(): Promise<{ workspace: Workspace; commit: string; dirty: boolean }> {
    const { root, dirty } = await describeLocalRepository(path);
    workspace = await createWorkspaces({ dataDir, sandbox: machine.sandbox }).open({
      repositoryKey: "local",
      runId: randomUUID(),
      identity: { name: "Forge", email: "forge@localhost" },
    });

    const commit = await workspace.fetch({ url: root }, "HEAD");
    if (!commit) throw new UserError(`${root} has no commit to start from.`);
    return { workspace, commit, dirty };
  }

  try {
    const head = await obtain(visit.examine, "Repository", fetchHead, ({ commit, dirty }) =>
      dirty
        ? warn(`Only ${shortSha(commit)} is tried. Commit your other changes to include them.`)
        : ok(`at ${shortSha(commit)}`),
    );
    return head && (await examineCommit(visit, head.workspace, head.commit));
  } finally {
    await workspace?.dispose();
    await rm(dataDir, { recursive: true, force: true });
  }
}

async function examineCommit(
  visit: Visit,
  workspace: Workspace,
  commit: string,
): Promise<string | undefined> {
  const { examine } = visit;
  const { history } = workspace;

  const files = await Promise.all(CONFIG_PATHS.map((path) => history.readFile(commit, path)));
  const config = await obtain(
    examine,
    "forge.yml",
    () => configAt(history, commit),
    () => ok(files.some(Boolean) ? "valid" : "none, so the commands are detected"),
  );
  if (!config) return undefined;

  const project = await findProject(history, commit, config);
  await examineSurroundings(examine, project, await workspace.missingSubmodules(commit));

  // Where none fits, set-up says so.
  const choice = await chooseToolchains(workspace, project.needs, config);
  if (choice.ok && choice.toolchains.length > 0) {
    const chosen = choice.toolchains.map(({ tool, version }) => `${tool} ${version}`);
    await examine("Toolchains", () => ok(chosen.join(", ")));
  }

  const began = performance.now();
  const result = await obtain(
    examine,
    "Set-up",
    () => prepareParts({ ...visit, workspace, commit, config, project, trusted: true }),
    (it) =>
      it.ok
        ? describeSetUp(project, performance.now() - began)
        : { ...fail(it.detail), ...(it.log && { output: gistOf(it.log) }) },
  );
  if (result?.ok) await examineCommands(visit, result.parts, commit);

  const paths = (await history.listFiles(commit)).map(({ path }) => path);
  await examineCoverage(examine, paths, config, project);

  return starterConfig(config, project);
}

/** Without the commands with which Forge provides a package manager or a virtualenv. */
function describeSetUp({ setup, packages }: Project, ms: number): Diagnosis {
  const own = setup.filter((it) => !packages.some(({ tools }) => tools.includes(it)));
  if (own.length <= 1) return ok(own[0] ?? "nothing to install");

  return { ...ok(`${count(own.length, "command")} (${duration(ms)})`), output: lines(...own) };
}
