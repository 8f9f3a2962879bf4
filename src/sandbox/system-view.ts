import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { nodePrefix } from "./environment.js";
import type { CommandSetup } from "./tooling.js";

/** Links into /usr on most systems, and directories of their own on the others. */
const TOP_LEVEL = ["/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];

/** All of /etc that a command sees, besides what an ecosystem asks for. */
const SYSTEM_SETTINGS = [
  "/etc/alternatives",
  "/etc/group",
  "/etc/ld.so.cache",
  "/etc/nsswitch.conf",
  "/etc/os-release",
  "/etc/passwd",
  "/etc/protocols",
  "/etc/services",
  "/etc/ssl/certs",
  "/etc/ssl/cert.pem",
  "/etc/ca-certificates/extracted",
  "/etc/pki/ca-trust/extracted",
  "/etc/pki/tls/certs",
];

/** Not the host's path for it, which may lie below one of a request's mounts. */
const NODE_TARGET = "/opt/node";

interface Bind {
  source: string;
  target: string;
}

/** The read-only part of the host that every command sees. */
export interface SystemView {
  /** Sources are real paths. */
  binds: Bind[];
  links: { path: string; pointsTo: string }[];
  /** Files inside that are made to read as empty. */
  masked: string[];
  /** Forge's own Node, as a command finds it. */
  node: string;
}

export function describeSystem(commands: CommandSetup): SystemView {
  const topLevel = TOP_LEVEL.filter((path) => existsSync(path));
  const linked = topLevel.filter((path) => lstatSync(path).isSymbolicLink());
  const directories = ["/usr", ...topLevel.filter((path) => !linked.includes(path))];

  const settings = [...SYSTEM_SETTINGS, ...commands.systemSettings()];
  const binds = existingBinds([...directories, ...settings], "/", "/");
  const links = linked.map((path) => ({ path, pointsTo: readlinkSync(path) }));
  let node = pathInside(binds, process.execPath);

  if (node === undefined) {
    node = `${NODE_TARGET}/bin/node`;
    binds.push({ source: process.execPath, target: node }, ...nodeLibraryBinds(commands));
    links.push(...nodeProgramLinks(commands));
  }

  const secrets = commands.secretSettings().filter((path) => existsSync(path));
  const masked = secrets.flatMap((path) => pathInside(binds, path) ?? []);
  return { binds, links, masked: [...new Set(masked)], node };
}

/** Where a command would find this host path, which need not exist yet. Undefined if nowhere. */
export function pathInside(binds: readonly Bind[], hostPath: string): string | undefined {
  const real = realPathOf(resolve(hostPath));
  const bind = binds.find(({ source }) => real === source || real.startsWith(`${source}/`));

  return bind && join(bind.target, relative(bind.source, real));
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}

function existingBinds(paths: readonly string[], from: string, to: string): Bind[] {
  return paths
    .filter((path) => existsSync(join(from, path)))
    .map((path) => ({ source: realpathSync(join(from, path)), target: join(to, path) }));
}

/** Named parts only, because the prefix can be a home directory or ~/.local. */
function nodeLibraryBinds({ shippedWithNode }: CommandSetup): Bind[] {
  const lib = join(nodePrefix(), "lib");
  const isSharedBuild =
    existsSync(lib) && readdirSync(lib).some((name) => name.startsWith("libnode.so"));
  const libraries = isSharedBuild ? ["lib"] : shippedWithNode.map(({ folder }) => folder);

  return existingBinds(["include/node", ...libraries], nodePrefix(), NODE_TARGET);
}

function nodeProgramLinks({ shippedWithNode }: CommandSetup): SystemView["links"] {
  return shippedWithNode
    .flatMap(({ folder, programs }) =>
      Object.entries(programs).map(([name, script]) => ({ name, script: join(folder, script) })),
    )
    .filter(({ script }) => existsSync(join(nodePrefix(), script)))
    .map(({ name, script }) => ({ path: `${NODE_TARGET}/bin/${name}`, pointsTo: `../${script}` }));
}
