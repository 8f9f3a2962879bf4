import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import semver from "semver";
import { operatorPath, SYSTEM_PATH } from "./environment.js";
import { pathInside } from "./system-view.js";
import type { Toolchain, ToolName } from "./toolchains.js";

const PROGRAMS: Record<ToolName, string> = {
  node: "node",
  python: "python3",
  go: "go",
  rust: "rustc",
  java: "javac",
  maven: "mvn",
};

/** A file or folder that only a whole installation has, and no folder of shims or links. */
const MARKS: Record<ToolName, string> = {
  node: "include/node",
  python: "lib",
  go: "VERSION",
  rust: "lib/rustlib",
  java: "release",
  maven: "boot",
};

export interface ToolchainSearch {
  env: NodeJS.ProcessEnv;
  /** The operator's own: each is a toolchain, or a folder of them. */
  folders: readonly string[];
  /** A toolchain that holds one of these is never offered. */
  privatePaths: readonly string[];
}

/** Lists a tool's installations, the operator's default first and then the newest. Looks once. */
export function toolchainFinder(search: ToolchainSearch): (tool: ToolName) => Promise<Toolchain[]> {
  const known = new Map<ToolName, Promise<Toolchain[]>>();

  return (tool) => {
    const found = known.get(tool) ?? findInstalled(tool, search);
    known.set(tool, found);
    return found;
  };
}

async function findInstalled(tool: ToolName, search: ToolchainSearch): Promise<Toolchain[]> {
  const { env, folders, privatePaths } = search;

  async function describe(roots: string[]): Promise<Toolchain[]> {
    const real = roots.filter((root) => isInstallation(tool, root)).map((it) => realpathSync(it));
    const offered = [...new Set(real)].filter(
      (root) => !privatePaths.some((path) => pathInside([{ source: root, target: "/" }], path)),
    );
    return (await Promise.all(offered.map((root) => toolchainAt(tool, root)))).flat();
  }

  const [preferred, system, others] = await Promise.all([
    describe(defaultRoots(tool, env)),
    systemToolchain(tool),
    describe([...folders, ...[...folders, ...managerFolders(tool, env)].flatMap(children)]),
  ]);
  return [...preferred, ...system, ...others.sort((a, b) => semver.rcompare(a.version, b.version))];
}

function isInstallation(tool: ToolName, root: string): boolean {
  const isSystem = root === "/usr" || root === "/usr/local";
  const needed = [join("bin", PROGRAMS[tool]), MARKS[tool]];
  return !isSystem && needed.every((path) => existsSync(join(root, path)));
}

/** What the operator gets in a shell. Forge's own Node is the default one. */
function defaultRoots(tool: ToolName, env: NodeJS.ProcessEnv): string[] {
  if (tool === "node") return [];

  if (tool === "python") {
    const name = textOf(join(pyenvRoot(env), "version"))
      .trim()
      .split("\n")[0];
    return name ? [join(pyenvRoot(env), "versions", name)] : [];
  }
  if (tool === "rust") {
    const settings = textOf(join(rustupHome(env), "settings.toml"));
    const name = /^default_toolchain = "(.+)"/m.exec(settings)?.[1];
    if (name) return [join(rustupHome(env), "toolchains", name)];
  }

  const program = findProgram(PROGRAMS[tool], operatorPath(env));
  const onPath = program ? [dirname(dirname(realpathSync(program)))] : [];
  return tool === "java" && env.JAVA_HOME ? [env.JAVA_HOME, ...onPath] : onPath;
}

/** Folders that hold one installation per version. */
function managerFolders(tool: ToolName, env: NodeJS.ProcessEnv): string[] {
  const home = homeOf(env);
  const data = env.XDG_DATA_HOME ?? join(home, ".local/share");
  const sdkman = join(env.SDKMAN_DIR ?? join(home, ".sdkman"), "candidates", tool);

  const own: Record<ToolName, string[]> = {
    node: [join(env.NVM_DIR ?? join(home, ".nvm"), "versions/node")],
    python: [join(pyenvRoot(env), "versions"), join(data, "uv/python")],
    go: [join(home, "sdk"), "/usr/local"],
    rust: [join(rustupHome(env), "toolchains")],
    java: ["/usr/lib/jvm", sdkman],
    maven: [sdkman],
  };
  return [
    ...own[tool],
    join(env.MISE_DATA_DIR ?? join(data, "mise"), "installs", tool),
    join(env.ASDF_DATA_DIR ?? join(home, ".asdf"), "installs", tool === "node" ? "nodejs" : tool),
  ];
}

async function systemToolchain(tool: ToolName): Promise<Toolchain[]> {
  if (tool === "node") return [{ tool, version: process.versions.node }];
  if (tool !== "python" && tool !== "rust") return [];

  const program = findProgram(PROGRAMS[tool], SYSTEM_PATH);
  const version = program && versionIn(await askVersion(program));
  return version ? [{ tool, version }] : [];
}

async function toolchainAt(tool: ToolName, root: string): Promise<Toolchain[]> {
  const version = versionIn(await versionText(tool, root));
  return version ? [{ tool, version, root }] : [];
}

async function versionText(tool: ToolName, root: string): Promise<string> {
  switch (tool) {
    case "go":
      return textOf(join(root, "VERSION"));
    case "java":
      return /^JAVA_VERSION="(?:1\.)?(.+)"/m.exec(textOf(join(root, "release")))?.[1] ?? "";
    case "maven":
      return /maven-core-([^/]+)/.exec(children(join(root, "lib")).join(""))?.[1] ?? "";
    default:
      return askVersion(join(root, "bin", PROGRAMS[tool]));
  }
}

async function askVersion(program: string): Promise<string> {
  const options = { cwd: "/", env: {}, extendEnv: false, reject: false, timeout: 30_000 };
  const { failed, stdout } = await execa(program, ["--version"], options);
  return failed ? "" : stdout;
}

function versionIn(text: string): string | undefined {
  const version = semver.coerce(text)?.version;
  return version && version + (/-(?:nightly|beta)/.exec(text)?.[0] ?? "");
}

function findProgram(name: string, path: readonly string[]): string | undefined {
  return path.map((dir) => join(dir, name)).find((file) => existsSync(file));
}

export function homeOf(env: NodeJS.ProcessEnv): string {
  return env.HOME ?? homedir();
}

function pyenvRoot(env: NodeJS.ProcessEnv): string {
  return env.PYENV_ROOT ?? join(homeOf(env), ".pyenv");
}

function rustupHome(env: NodeJS.ProcessEnv): string {
  return env.RUSTUP_HOME ?? join(homeOf(env), ".rustup");
}

function children(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Empty for a file that cannot be read. */
export function textOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
