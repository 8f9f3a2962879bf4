import type { RepositoryConfig } from "../config/repository.js";
import type { History } from "../workspace/workspace.js";
import { type Manifest, parseManifest, scriptsRunBy } from "./manifest.js";

/** The commands that make a project work and say whether it does. */
interface Commands {
  setup: string[];
  build: string[];
  checks: string[];
}

export interface Project extends Commands {
  /** The checks that a change to these paths can affect. Each is one of `checks`. */
  checksFor(changedPaths: readonly string[]): string[];
  /** Commands that call the runner on just these test files, naming each test. Empty if unknown. */
  focusedCommands(testPaths: readonly string[]): string[];
}

const NPM_LOCKFILES = ["package-lock.json", "npm-shrinkwrap.json"];
const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];
const CHECK_SCRIPTS = [["typecheck", "type-check", "check-types"], ["lint"], ["test"]];

/** Never ends, rewrites files, or is the placeholder from `npm init`. */
const NOT_A_CHECK =
  /--watch(?:All)?(?![=\w-])|--(?:fix|write)(?![\w-])|\bnodemon\b|no test specified/;
const ONLY_INSTALLS_HOOKS = /husky|lefthook|simple-git-hooks|core\.hooksPath/;

/** Read from the start commit, so that the agent cannot choose what it is judged by. */
export async function findProject(
  history: History,
  commit: string,
  config: RepositoryConfig,
): Promise<Project> {
  const files = new Set((await history.listFiles(commit)).map(({ path }) => path));
  const detected = files.has("package.json")
    ? detectNpm(parseManifest(await history.readFile(commit, "package.json")), files)
    : { setup: [], build: [], checks: [] };

  const checks = config.checks ?? detected.checks;

  return {
    setup: config.setup ?? detected.setup,
    build: config.build ?? detected.build,
    checks,
    checksFor: () => checks,
    focusedCommands: () => [],
  };
}

function detectNpm(manifest: Manifest | undefined, files: ReadonlySet<string>): Commands {
  const locked = NPM_LOCKFILES.some((name) => files.has(name));
  const install = locked ? "npm ci" : "npm install --no-package-lock";

  // npm's own complaint about a broken manifest is the best explanation.
  if (!manifest) return { setup: [install], build: [], checks: [] };

  const { scripts } = manifest;
  const usable = (name: string): boolean =>
    !!scripts[name] &&
    [...scriptsRunBy(runScript(name), scripts)].every((it) => !NOT_A_CHECK.test(scripts[it] ?? ""));

  const checks = CHECK_SCRIPTS.flatMap((names) => names.find(usable) ?? []);
  const runByTest = checks.includes("test") ? scriptsRunBy("npm test", scripts) : new Set();

  // What `prepare` built during set-up is stale once the agent has edited the source.
  const rebuild = ONLY_INSTALLS_HOOKS.test(scripts.prepare ?? "") ? [] : ["prepare"];
  const build = ["build", ...rebuild].find(usable);

  return {
    setup: locked || needsInstall(manifest) ? [install] : [],
    build: build ? [runScript(build)] : [],
    checks: checks.filter((name) => name === "test" || !runByTest.has(name)).map(runScript),
  };
}

function needsInstall(manifest: Manifest): boolean {
  const { dependencies, devDependencies, optionalDependencies, workspaces, scripts } = manifest;

  return (
    Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies }).length > 0 ||
    workspaces !== undefined ||
    INSTALL_SCRIPTS.some((name) => scripts[name])
  );
}

function runScript(name: string): string {
  return name === "test" ? "npm test" : `npm run ${name}`;
}
