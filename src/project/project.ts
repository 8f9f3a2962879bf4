import { posix } from "node:path";
import type { RepositoryConfig } from "../config/repository.js";
import type { StepNotRun } from "../domain/ci-step.js";
import { RUNTIMES } from "../ecosystems/index.js";
import { detectPackages } from "../ecosystems/packages.js";
import type { Reinstall } from "../ecosystems/shared/dependencies.js";
import { inFolder, ownerOf, type Package, type Requirement } from "../ecosystems/shared/package.js";
import type { Runtime } from "../ecosystems/shared/tool.js";
import { readTree } from "../ecosystems/shared/tree.js";
import { pinned } from "../ecosystems/shared/versions.js";
import type { Donor, History } from "../workspace/workspace.js";
import { planCi } from "./ci/plan.js";
import type { CiPlan } from "./ci/progress.js";
import { judgingJobs } from "./ci/sources.js";
import { type Job, readJobs, type Step, type Values } from "./ci/workflows.js";
import { comparePackages, NO_PACKAGE_CHANGES, type PackageChanges } from "./package-changes.js";
import { type WantedService, wantedServices } from "./services/wanted.js";

/** The dependencies for one state of the manifests. */
export type Supply =
  | {
      ok: true;
      donor: Donor;
      /** Offline commands that run the install scripts which fetching left out. */
      rebuild: string[];
      /** The project's own packages, whose install from set-up is out of date. */
      reinstalls: Reinstall[];
      /** Lockfiles as the package managers left them, where that differs. */
      lockfiles: Map<string, Buffer>;
      /** Why a part was not fetched, where the checks will show by themselves if that matters. */
      notes: string[];
    }
  | { ok: false; reason: string };

/** The commands that make a project work and say whether it does. */
export interface Project {
  setup: string[];
  build: string[];
  checks: string[];
  /** Patterns for the test reports that the checks write. */
  reports: string[];
  /** How the packages of a later commit differ. Not at all, where forge.yml names the checks. */
  packageChangesIn(commit: string): Promise<PackageChanges>;
  /** Commands that call the runner on just these test files, naming each test. Empty if unknown. */
  focusedCommands(testPaths: readonly string[]): string[];

  /** For set-up, the build, the checks and the agent's commands. */
  env: Values;
  services: WantedService[];
  /** What the project's CI does beyond `checks`. */
  stepsNotRun: StepNotRun[];
  dryRuns: CiPlan["dryRuns"];
  /** The workflows' job that runs the tests. */
  testJob?: Job;

  packages: Package[];
  /** Where one tool is asked for twice, the first counts. */
  needs: Requirement[];
  /** What is left of `setup` once the cache has been restored. */
  setupAfterCache: string[];
  /** What this run has fetched for changed manifests, by their contents. */
  supplies: Map<string, Supply>;
}

/** Read before any commit of Forge's, so that the agent cannot choose what it is judged by. */
export async function findProject(
  history: History,
  commit: string,
  config: RepositoryConfig,
): Promise<Project> {
  const tree = await readTree(history, commit);
  const jobs = judgingJobs(await readJobs(tree));
  const scripts = jobs.flatMap(({ steps }) => steps.map(({ run }) => run)).join("\n");
  const actions = jobs.flatMap(({ steps }) =>
    steps.flatMap(({ uses, inputs }) => (uses ? { uses, inputs: inputs.plain } : [])),
  );
  const packages = await detectPackages(tree, scripts, actions);

  const own = config.checks ?? commandsOf(packages, "checks");
  const ci = await planCi(tree, jobs, packages, {
    build: config.build ?? commandsOf(packages, "build"),
    checks: own,
    isBuildClosed: config.build !== undefined,
    closed: config.checks !== undefined,
    env: (detected) => environmentOf(detected, config.env),
    isProvided: startsService,
  });

  const install = config.setup ?? commandsOf(packages, "install");
  const pins = config.setup ? [] : ci.pins;
  const forCi =
    config.setup?.length === 0
      ? []
      : [...ci.install, ...pins].filter((it) => !install.includes(it.replace(/ \|\| true$/, "")));
  const tools = install.length + forCi.length > 0 ? unique(packages.flatMap((it) => it.tools)) : [];
  const needs = packages.flatMap((it) => it.needs);
  const used = RUNTIMES.filter(({ name }) => needs.some(({ tool }) => tool === name));
  const unsettled = packages.filter(({ reproducible }) => !reproducible);
  const checks = config.checks ?? unique([...own, ...ciChecks(ci)]);

  async function packageChangesIn(later: string): Promise<PackageChanges> {
    if (config.checks || checks.length === 0) return NO_PACKAGE_CHANGES;

    const changed = await readTree(history, later);
    return comparePackages(packages, await detectPackages(changed, scripts, actions), changed);
  }

  return {
    setup: [...tools, ...install, ...forCi],
    build: ci.build,
    checks,
    reports: config.reports ?? [],
    packageChangesIn,
    focusedCommands: (paths) => focusedCommands(packages, paths),

    env: ci.env,
    services: wantedServices(config.services, ci.testJob ? [ci.testJob, ...jobs] : jobs, ci.env),
    stepsNotRun: ci.notRun,
    dryRuns: ci.dryRuns,
    testJob: ci.testJob,

    packages,
    needs: [
      ...RUNTIMES.flatMap((tool) => configured(tool, config.runtime)),
      ...needs,
      ...used.flatMap((tool) => testedOn(tool, ci.testJob)),
    ],
    setupAfterCache: [...(config.setup ?? commandsOf(unsettled, "install")), ...forCi],
    supplies: new Map(),
  };
}

/** forge.yml adds to the workflow's variables, and `env: {}` means that there are none. */
function environmentOf(detected: Values, own: Values | undefined): Values {
  return own && Object.keys(own).length === 0 ? {} : { ...detected, ...own };
}

function startsService(job: Job, step: Step): boolean {
  const alone = { ...job, services: [], steps: [step] };
  return step.uses !== "" && wantedServices(undefined, [alone], {}).length > 0;
}

function ciChecks({ checks }: CiPlan): string[] {
  return checks.flatMap(({ dir, command }) => inFolder(dir, [command]));
}

function configured(tool: Runtime, versions: Record<string, string | undefined>): Requirement[] {
  const version = versions[tool.name];
  return version ? [pinned(tool, version, "forge.yml") ?? { tool: tool.name, ranges: [] }] : [];
}

/** The release lines on which CI runs the tests, by an input such as `node-version`. */
function testedOn(tool: Runtime, job: Job | undefined): Requirement[] {
  const versions = job?.steps.flatMap(({ choices }) => choices[`${tool.name}-version`] ?? []) ?? [];
  const lines = unique(versions.flatMap((it) => tool.rangesFor(it).slice(-1)));

  return lines.length > 0
    ? [{ tool: tool.name, ranges: [lines.join(" || ")], preferred: true }]
    : [];
}

function commandsOf(packages: readonly Package[], kind: "install" | "build" | "checks"): string[] {
  return unique(packages.flatMap((it) => inFolder(it.dir, it[kind])));
}

/** Each file goes to the innermost package whose runner takes it. */
function focusedCommands(packages: readonly Package[], paths: readonly string[]): string[] {
  const from = ({ dir }: Package, path: string): string => posix.relative(dir, path);
  const runners = paths.map((path) =>
    ownerOf(
      packages.filter((it) => it.focus([from(it, path)]).length > 0),
      path,
    ),
  );

  return unique(
    packages.flatMap((it) => {
      const own = paths.filter((_, at) => runners[at] === it).map((path) => from(it, path));
      return inFolder(it.dir, it.focus(own));
    }),
  );
}

function unique(items: readonly string[]): string[] {
  return [...new Set(items)];
}
