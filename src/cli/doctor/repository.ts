// `forge doctor --repo`: a run's set-up and checks, with no agent in between.
import { randomUUID } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { CONFIG_PATHS } from "../../config/repository.js";
import { UserError } from "../../core/errors.js";
import type { CommandRecord } from "../../core/evidence.js";
import { createRecorder } from "../../core/recorder.js";
import { count, duration, lines, listSome, shortSha } from "../../core/words.js";
import { localTask } from "../../intake/issue.js";
import { startAt, startRun } from "../../run/start.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { createFileLog } from "../../store/file-log.js";
import { type CommandContext, measure } from "../../verify/command.js";
import { type EnvironmentContext, freshCheckout } from "../../verify/environment/checkouts.js";
import { setUp } from "../../verify/environment/set-up.js";
import { findProject } from "../../verify/project.js";
import { describeLocalRepository } from "../../workspace/local.js";
import { createWorkspaces } from "../../workspace/open.js";
import type { Workspace } from "../../workspace/workspace.js";
import { configAt } from "../local-input.js";
import { type Examine, type Finding, fail, obtain, ok, warn } from "./check.js";
import { starterConfig } from "./starter.js";

const SHOWN_LINES = 20;

interface Visit extends CommandContext {
  examine: Examine;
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

  const log = createFileLog();
  const task = localTask("Try the set-up and the checks");
  const state = await startRun(log, history, task, await startAt(history, commit));
  const project = await findProject(history, commit, config);
  const context = { ...visit, workspace, project, config, recorder: createRecorder(log, state) };

  const result = await obtain(
    examine,
    "Set-up",
    () => setUp(context),
    (it) =>
      it.ok
        ? ok(project.setup.join("; ") || "nothing to install")
        : { ...fail(it.detail), ...(it.log && { output: gistOf(it.log) }) },
  );
  if (result?.ok) await examineCommands(examine, { ...context, pristine: result.pristine }, commit);

  return starterConfig(config, project);
}

/** As verification does it: offline, in a fresh checkout. */
async function examineCommands(
  examine: Examine,
  context: EnvironmentContext,
  commit: string,
): Promise<void> {
  const { build, checks } = context.project;
  const checkout = await freshCheckout(context, commit);

  for (const command of build) {
    await examine("Build", async () => judge(await measure(context, checkout, command), "build"));
  }
  for (const command of checks) {
    await examine("Check", async () => judge(await measure(context, checkout, command), "checks"));
  }

  if (checks.length === 0) {
    await examine("Check", () =>
      warn("There are none, so no change can be verified. Name some under `checks` in forge.yml."),
    );
  }
}

function judge(record: CommandRecord, key: "build" | "checks"): Finding {
  const { command, status, exitCode, durationMs, totals } = record;

  if (status === "passed") {
    const tests = totals ? `${count(totals.passed, "test")} passed, ` : "";
    return ok(`${command} (${tests}${duration(durationMs)})`);
  }

  const ending = status === "timed_out" ? "timed out" : `exited with ${exitCode}`;
  const advice = `Mend it, or correct \`${key}\` in forge.yml. It runs with no network.`;
  return { ...fail(`\`${command}\` ${ending}. ${advice}`), output: gistOf(record) };
}

/** The first failure that Forge recognises, or else the end of the output. */
function gistOf({ output, diagnostics, failingTests }: CommandRecord): string {
  const shown =
    diagnostics?.[0]?.excerpt.split("\n").slice(0, SHOWN_LINES) ??
    output.split("\n").slice(-SHOWN_LINES);

  return lines(failingTests.length > 0 && `Failing: ${listSome(failingTests, 5)}`, ...shown);
}
