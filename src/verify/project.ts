import { posix } from "node:path";
import type { RepositoryConfig } from "../config/repository.js";
import type { History } from "../workspace/workspace.js";
import { detectGo } from "./detect/go.js";
import { detectMaven } from "./detect/maven.js";
import { detectNode } from "./detect/node.js";
import { inFolder, isWithin, ownerOf, type Package, type Requirement } from "./detect/package.js";
import { detectPython } from "./detect/python.js";
import { detectRust } from "./detect/rust.js";
import { readTree, workflowCommands } from "./detect/tree.js";
import { pinned } from "./detect/versions.js";
import type { Supply } from "./environment/supply.js";

const DETECTORS = [detectNode, detectPython, detectGo, detectRust, detectMaven];
const RUNTIMES = ["node", "python", "go", "rust", "java"] as const;

/** The commands that make a project work and say whether it does. */
export interface Project {
  setup: string[];
  build: string[];
  checks: string[];
  /** The checks that a change to these paths can affect. Each is one of `checks`. */
  checksFor(changedPaths: readonly string[]): string[];
  /** Commands that call the runner on just these test files, naming each test. Empty if unknown. */
  focusedCommands(testPaths: readonly string[]): string[];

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
  const workflows = await workflowCommands(tree);
  const packages = (await Promise.all(DETECTORS.map((detect) => detect(tree, workflows)))).flat();

  const install = config.setup ?? commandsOf(packages, "install");
  const tools = install.length > 0 ? unique(packages.flatMap((it) => it.tools)) : [];
  const unsettled = packages.filter(({ reproducible }) => !reproducible);

  return {
    setup: [...tools, ...install],
    build: config.build ?? commandsOf(packages, "build"),
    checks: config.checks ?? commandsOf(packages, "checks"),
    checksFor: (paths) => config.checks ?? checksFor(packages, paths),
    focusedCommands: (paths) => focusedCommands(packages, paths),

    packages,
    needs: [
      ...RUNTIMES.flatMap((tool) => configured(tool, config.runtime[tool])),
      ...packages.flatMap(({ needs }) => needs),
    ],
    setupAfterCache: config.setup ?? commandsOf(unsettled, "install"),
    supplies: new Map(),
  };
}

function configured(tool: Requirement["tool"], version: string | undefined): Requirement[] {
  return version ? [pinned(tool, version, "forge.yml") ?? { tool, ranges: [] }] : [];
}

function commandsOf(packages: readonly Package[], kind: "install" | "build" | "checks"): string[] {
  return unique(packages.flatMap((it) => inFolder(it.dir, it[kind])));
}

/** The packages that hold a change and those that use them. When in doubt, all of them. */
function checksFor(packages: readonly Package[], paths: readonly string[]): string[] {
  const all = commandsOf(packages, "checks");
  if (paths.some((path) => (ownerOf(packages, path)?.dir ?? ".") === ".")) return all;

  // A workspace's own files, such as its lockfile, concern every member.
  const owners = paths.flatMap((path) => ownerOf(packages, path)?.dir ?? []);
  const affected = new Set(
    packages.filter(({ dir }) => owners.some((it) => isWithin(it, dir) || isWithin(dir, it))),
  );
  for (const { dir } of affected) {
    for (const user of packages) {
      if (dir !== "." && user.uses.some((used) => isWithin(dir, used))) affected.add(user);
    }
  }

  const checks = commandsOf(
    packages.filter((it) => affected.has(it)),
    "checks",
  );
  return checks.length > 0 ? checks : all;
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
