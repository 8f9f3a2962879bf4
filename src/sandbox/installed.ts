import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import semver from "semver";
import { children, dataHome, homeOf } from "./operator-files.js";
import type { Sandbox, Toolchain } from "./sandbox.js";
import { pathInside } from "./system-view.js";
import type { Tool } from "./tooling.js";

export interface ToolchainSearch {
  env: NodeJS.ProcessEnv;
  /** The operator's own: each is a toolchain, or a folder of them. */
  folders: readonly string[];
  /** A toolchain that holds one of these is never offered. */
  privatePaths: readonly string[];
}

/** Lists a tool's installations, the operator's default first and then the newest. Looks once. */
export function toolchainFinder(
  tools: readonly Tool[],
  search: ToolchainSearch,
): Sandbox["toolchains"] {
  const known = new Map<string, Promise<Toolchain[]>>();

  return async (name) => {
    const tool = tools.find((it) => it.name === name);
    if (!tool) throw new Error(`No ecosystem has a tool named ${name}.`);

    const found = known.get(name) ?? findInstalled(tool, search);
    known.set(name, found);
    return found;
  };
}

async function findInstalled(tool: Tool, search: ToolchainSearch): Promise<Toolchain[]> {
  const { env, folders, privatePaths } = search;

  async function describe(roots: string[]): Promise<Toolchain[]> {
    const real = roots.filter((root) => isInstallation(tool, root)).map((it) => realpathSync(it));
    const offered = [...new Set(real)].filter(
      (root) => !privatePaths.some((path) => pathInside([{ source: root, target: "/" }], path)),
    );
    return (await Promise.all(offered.map((root) => toolchainAt(tool, root)))).flat();
  }

  const [preferred, system, others] = await Promise.all([
    describe(tool.defaultRoots(env)),
    systemToolchain(tool),
    describe([...folders, ...[...folders, ...managerFolders(tool, env)].flatMap(children)]),
  ]);
  return [...preferred, ...system, ...others.sort((a, b) => semver.rcompare(a.version, b.version))];
}

function isInstallation(tool: Tool, root: string): boolean {
  const isSystem = root === "/usr" || root === "/usr/local";
  const needed = [join("bin", tool.program), tool.mark];
  return !isSystem && needed.every((path) => existsSync(join(root, path)));
}

/** Folders that hold one installation per version. */
function managerFolders(tool: Tool, env: NodeJS.ProcessEnv): string[] {
  return [
    ...tool.managerFolders(env),
    join(env.MISE_DATA_DIR ?? join(dataHome(env), "mise"), "installs", tool.name),
    join(env.ASDF_DATA_DIR ?? join(homeOf(env), ".asdf"), "installs", tool.asdfFolder),
  ];
}

async function systemToolchain(tool: Tool): Promise<Toolchain[]> {
  const version = versionIn(await tool.systemVersion());
  return version ? [{ tool: tool.name, version }] : [];
}

async function toolchainAt(tool: Tool, root: string): Promise<Toolchain[]> {
  const version = versionIn(await tool.versionAt(root));
  return version ? [{ tool: tool.name, version, root }] : [];
}

function versionIn(text: string): string | undefined {
  const version = semver.coerce(text)?.version;
  return version && version + (/-(?:nightly|beta)/.exec(text)?.[0] ?? "");
}
