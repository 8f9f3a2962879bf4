import type { RepositoryConfig } from "../config/repository.js";
import type { CommandRecord } from "../domain/evidence.js";
import type { Toolchain } from "../sandbox/sandbox.js";
import { unreachableAdvice } from "../sandbox/unreachable.js";
import { describeMissing } from "../workspace/submodules.js";
import type { CacheEntry } from "../workspace/workspace.js";
import { measureUntilFailure } from "./command.js";
import type { EnvironmentContext } from "./context.js";
import { manifestDigest } from "./manifests.js";
import type { Project } from "./project.js";
import { registryAdvice } from "./registry-advice.js";
import { provideServices } from "./services/provide.js";
import { chooseToolchains, versionAdvice } from "./toolchains.js";

const WEEK_MS = 7 * 24 * 3_600_000;

interface Context extends Omit<EnvironmentContext, "pristine" | "setUpAt"> {
  config: RepositoryConfig;
}

export interface SetUpOptions {
  /** The commit is the default branch's, so what it installs may be cached for others. */
  trusted?: boolean;
  onStart?(commands: string[]): Promise<void>;
  onFinish?(commands: CommandRecord[]): Promise<void>;
}

export interface SetUpFailure {
  ok: false;
  detail: string;
  log?: CommandRecord;
}

type SetUp = ({ ok: true } & Pick<EnvironmentContext, "pristine" | "setUpAt">) | SetUpFailure;

/** Makes what every checkout takes its dependencies from. The code of `commit` gets network. */
export async function setUp(
  context: Context,
  commit: string,
  { trusted, onStart, onFinish }: SetUpOptions = {},
): Promise<SetUp> {
  const { workspace, project, config } = context;

  const choice = await chooseToolchains(workspace, project.needs, config);
  if (!choice.ok) return { ok: false, detail: choice.problem };

  const provided = provideServices(project.services, workspace);
  if (!provided.ok) return { ok: false, detail: provided.problem };

  await onStart?.(project.setup);
  const entry = await cacheEntry(context, commit, choice.toolchains);

  const { toolchains } = choice;
  const { services } = provided;
  const needsNoCommand = entry && project.setupAfterCache.length === 0;
  const cached =
    needsNoCommand &&
    (await workspace.cachedDonor(commit, entry, toolchains, project.env, services));
  if (cached) {
    await onFinish?.([]);
    return { ok: true, pristine: cached, setUpAt: commit };
  }

  const pristine = await workspace.checkout(commit, { toolchains, env: project.env, services });
  const isCached = entry && (await pristine.restoreFromCache(entry));

  const steps = isCached ? project.setupAfterCache : project.setup;
  const commands = await measureUntilFailure(context, pristine, steps, { network: true });
  await onFinish?.(commands);

  const log = commands.find(({ status }) => status !== "passed");
  if (log) {
    const missing = (await workspace.missingSubmodules(commit)).map(describeMissing);
    return { ok: false, detail: [adviceOn(log, project, config), ...missing].join(" "), log };
  }

  // Only code from the default branch has run so far, and only then may other runs get the result.
  if (entry && !isCached && trusted) await pristine.saveToCache(entry);
  return { ok: true, pristine, setUpAt: commit };
}

async function cacheEntry(
  { workspace, project, config }: Context,
  commit: string,
  toolchains: readonly Toolchain[],
): Promise<CacheEntry | undefined> {
  if (project.setup.length === 0 || project.packages.length === 0) return undefined;

  const manifests = await manifestDigest(workspace.history, commit);
  const reproducible = config.setup ? [] : project.packages.filter((it) => it.reproducible);

  return {
    // Without a lockfile, the same manifest means other versions as time passes.
    key: JSON.stringify([
      manifests,
      project.setup,
      project.env,
      toolchains,
      Math.floor(Date.now() / WEEK_MS),
    ]),
    paths: reproducible.flatMap(({ installed }) => installed),
  };
}

function adviceOn(log: CommandRecord, project: Project, config: RepositoryConfig): string {
  const advice =
    unreachableAdvice(log.output) ?? registryAdvice(log.output) ?? versionAdvice(log.output);
  if (advice) return `Set-up failed. ${advice}`;
  if (config.setup) return "Set-up failed. Mend the project, or `setup` in .github/forge.yml.";

  const detected = project.setup.filter(
    (it) => !project.packages.some(({ tools }) => tools.includes(it)),
  );
  return (
    "Set-up failed. Mend the project or, if Forge guessed wrong, add this line to " +
    `.github/forge.yml and correct it: \`setup: ${JSON.stringify(detected)}\``
  );
}
