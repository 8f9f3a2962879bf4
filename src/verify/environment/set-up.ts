import type { RepositoryConfig } from "../../config/repository.js";
import type { CommandRecord } from "../../core/evidence.js";
import type { Toolchain } from "../../sandbox/toolchains.js";
import type { CacheEntry, Donor } from "../../workspace/workspace.js";
import { beforeForge } from "../before-forge.js";
import { measureUntilFailure } from "../command.js";
import type { Project } from "../project.js";
import type { EnvironmentContext } from "./checkouts.js";
import { manifestDigest } from "./manifests.js";
import { chooseToolchains } from "./toolchains.js";

const WEEK_MS = 7 * 24 * 3_600_000;

const WRONG_VERSION =
  /EBADENGINE|Unsupported engine|engine "node" is incompatible|requires a different Python|requires go >=|requires rustc|release version \d+ not supported|invalid target release/i;

type Context = Omit<EnvironmentContext, "pristine"> & { config: RepositoryConfig };

type SetUp = { ok: true; pristine: Donor } | { ok: false; detail: string; log?: CommandRecord };

/** Makes what every checkout takes its dependencies from. */
export async function setUp(context: Context): Promise<SetUp> {
  const { recorder, workspace, project, config } = context;
  const { start } = recorder.state;
  const commit = beforeForge(start);

  const choice = await chooseToolchains(workspace, project.needs, config);
  if (!choice.ok) return { ok: false, detail: choice.problem };

  await recorder.record({ type: "setup_started", commands: project.setup });
  const entry = await cacheEntry(context, choice.toolchains);

  const needsNoCommand = entry && project.setupAfterCache.length === 0;
  const cached = needsNoCommand && (await workspace.cachedDonor(commit, entry, choice.toolchains));
  if (cached) {
    await recorder.record({ type: "setup_finished", commands: [] });
    return { ok: true, pristine: cached };
  }

  const pristine = await workspace.checkout(commit, { toolchains: choice.toolchains });
  const isCached = entry && (await pristine.restoreFromCache(entry));

  const steps = isCached ? project.setupAfterCache : project.setup;
  const commands = await measureUntilFailure(context, pristine, steps, { network: true });
  await recorder.record({ type: "setup_finished", commands });

  const log = commands.find(({ status }) => status !== "passed");
  if (log) return { ok: false, detail: adviceOn(log, project, config), log };

  // Only code from the default branch has run so far, and only then may other runs get the result.
  if (entry && !isCached && commit === start.rulesCommit) await pristine.saveToCache(entry);
  return { ok: true, pristine };
}

async function cacheEntry(
  { workspace, recorder, project, config }: Context,
  toolchains: readonly Toolchain[],
): Promise<CacheEntry | undefined> {
  if (project.setup.length === 0 || project.packages.length === 0) return undefined;

  const manifests = await manifestDigest(workspace.history, beforeForge(recorder.state.start));
  const reproducible = config.setup ? [] : project.packages.filter((it) => it.reproducible);

  return {
    // Without a lockfile, the same manifest means other versions as time passes.
    key: JSON.stringify([manifests, project.setup, toolchains, Math.floor(Date.now() / WEEK_MS)]),
    paths: reproducible.flatMap(({ installed }) => installed),
  };
}

function adviceOn(log: CommandRecord, project: Project, config: RepositoryConfig): string {
  const tool = project.needs[0]?.tool;
  if (tool && WRONG_VERSION.test(log.output)) {
    return (
      "Set-up failed, it seems on the toolchain's version. Name the right one in " +
      `.github/forge.yml: \`runtime: { ${tool}: "VERSION" }\`.`
    );
  }
  if (config.setup) return "Set-up failed. Mend the project, or `setup` in .github/forge.yml.";

  const detected = project.setup.filter(
    (it) => !project.packages.some(({ tools }) => tools.includes(it)),
  );
  return (
    "Set-up failed. Mend the project or, if Forge guessed wrong, add this line to " +
    `.github/forge.yml and correct it: \`setup: ${JSON.stringify(detected)}\``
  );
}
