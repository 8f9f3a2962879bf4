import { posix } from "node:path";
import picomatch from "picomatch";
import semver from "semver";
import type { ActionCall } from "../shared/ci.js";
import { NOTHING, type Package, type Requirement, when } from "../shared/package.js";
import { foldersWith, isAside, type Tree, textsOf, valueAt, yamlOf } from "../shared/tree.js";
import { inRange, requirement } from "../shared/versions.js";
import { nodeCi } from "./ci.js";
import { type Manifest, parseManifest } from "./manifest.js";
import {
  buildScript,
  checkCommand,
  checkScripts,
  FANS_OUT,
  focusedOn,
  generatingScripts,
  isUsable,
  runScript,
} from "./scripts.js";
import { NODE } from "./tools.js";

const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];

/** The oldest Node that starts each release line of a package manager, the newest line first. */
const OLDEST_NODE = [
  { name: "pnpm", from: 11, node: "22.13" },
  { name: "pnpm", from: 9, node: "18.12" },
  { name: "pnpm", from: 8, node: "16.14" },
  { name: "yarn", from: 4, node: "18.12" },
];

/** Beside the checkout, pnpm would put its store into it. */
export const PNPM_STORE = "--store-dir ~/.pnpm-store";

/** Yarn 1 fetches from the URLs in its lockfile. Only set-up's own copy is rewritten. */
const MAP_YARN_HOST = 'sed -i.bak "s#https://registry.yarnpkg.com/#$YARN_REGISTRY#" yarn.lock';

export interface Folder {
  dir: string;
  manifest: Manifest;
  /** npm's own complaint about a broken manifest is the best explanation, so it is installed. */
  broken: boolean;
}

export interface Client {
  installer: string;
  /** The program that runs scripts. */
  name: string;
  /** What runs an installed package's program, if not `npx`. */
  launcher?: string;
  /** The npm package that provides it. */
  provider?: string;
  install: string;
  locked: boolean;
}

export function detectNode(
  tree: Tree,
  workflows: string,
  actions: readonly ActionCall[] = [],
): Promise<Package[]> {
  const pnpmOfCi = [
    ...actions.flatMap(({ uses, inputs }) => (uses.startsWith("pnpm/") && inputs.version) || []),
    /\bpnpm@(\S+)/.exec(workflows)?.[1] ?? "",
  ].find((it) => /^\d+(?:\.(?:\d+|x)){0,2}$/.test(it));

  return detectWith(tree, (_, root) => clientOf(tree, root, pnpmOfCi));
}

/** The workspaces for which `choose` has a client. */
export async function detectWith(
  tree: Tree,
  choose: (tree: Tree, root: Folder) => Promise<Client | undefined>,
): Promise<Package[]> {
  const folders = await Promise.all(
    foldersWith(tree, "package.json").map((dir) => folderAt(tree, dir)),
  );
  const packages: Package[] = [];
  const taken = new Set<Folder>();

  for (const root of folders) {
    if (taken.has(root)) continue;

    const members = await membersOf(tree, root, folders);
    for (const member of members) taken.add(member);

    // Below the root, a package.json with nothing to check is often just a marker of module type.
    const matters =
      root.dir === "." || members.length > 0 || checkScripts(root.manifest.scripts).length > 0;
    const client = matters && (await choose(tree, root));
    if (client) packages.push(...(await workspaceOf(tree, root, members, client)));
  }
  return packages;
}

async function folderAt(tree: Tree, dir: string): Promise<Folder> {
  const manifest = parseManifest(Buffer.from(await tree.text(dir, "package.json")));
  const empty = { scripts: {}, dependencies: {}, devDependencies: {}, optionalDependencies: {} };
  return { dir, manifest: manifest ?? empty, broken: !manifest };
}

async function membersOf(tree: Tree, root: Folder, folders: Folder[]): Promise<Folder[]> {
  const { workspaces } = root.manifest;
  const pnpm = yamlOf(await tree.text(root.dir, "pnpm-workspace.yaml"));
  const globs = [workspaces, valueAt(workspaces, "packages"), valueAt(pnpm, "packages")].flatMap(
    textsOf,
  );

  const matches = (glob: string, dir: string): boolean =>
    picomatch.isMatch(dir, posix.join(root.dir, glob).replace(/\/$/, "") || ".");
  const isMember = (dir: string): boolean =>
    globs.some((glob) => !glob.startsWith("!") && matches(glob, dir)) &&
    !globs.some((glob) => glob.startsWith("!") && matches(glob.slice(1), dir));

  const members = folders.filter((folder) => folder !== root && isMember(folder.dir));
  const { test = "" } = root.manifest.scripts;
  if (!FANS_OUT.test(test) || /--(?:filter|scope|ignore|exclude)/.test(test)) return members;

  // The root's script tests every member, also one with a name such as `docs`.
  const aside = tree.paths
    .filter((path) => path.endsWith("/package.json") && isAside(path))
    .map(posix.dirname)
    .filter(isMember);

  for (const folder of await Promise.all(aside.map((dir) => folderAt(tree, dir)))) {
    if (isUsable("test", folder.manifest.scripts)) members.push(folder);
  }
  return members;
}

async function workspaceOf(
  tree: Tree,
  root: Folder,
  members: Folder[],
  client: Client,
): Promise<Package[]> {
  const { dir, manifest } = root;
  const { launcher = "npx" } = client;

  const names = checkScripts(manifest.scripts);
  const own = names.filter(
    (it) => members.length === 0 || !FANS_OUT.test(manifest.scripts[it] ?? ""),
  );
  const rootTests = own.some((name) => name.startsWith("test"));
  const rootBuild = buildScript(manifest.scripts);

  function packageOf(folder: Folder, checks: string[], build: string | undefined): Package {
    return {
      ...NOTHING,
      ecosystem: "node",
      dir: folder.dir,
      build: [...generatingScripts(folder.manifest.scripts), ...(build ? [build] : [])].map(
        (name) => runScript(client.name, name),
      ),
      checks: checks.map((name) => checkCommand(client.name, name, folder.manifest.scripts)),
      ci: nodeCi({
        manifest: folder.manifest,
        dependencies: [root, folder].flatMap((it) => Object.keys(dependenciesOf(it))),
        client: client.name,
        launcher,
        testedAbove: folder !== root && rootTests,
      }),
      focus: (paths) => focusedOn(paths, folder.manifest, launcher),
    };
  }

  const all = [root, ...members];
  const hasScripts = all.some((it) => INSTALL_SCRIPTS.some((name) => it.manifest.scripts[name]));
  const hasDependencies = members.length > 0 || Object.keys(dependenciesOf(root)).length > 0;
  const engine = inRange(
    "node",
    textsOf(valueAt(manifest, "engines", "node"))[0] ?? "",
    "package.json",
  );
  const extras = when(
    client.installer === "berry",
    ".yarn/cache",
    ".yarn/unplugged",
    ".yarn/install-state.gz",
    ".pnp.cjs",
    ".pnp.loader.mjs",
  )
    .map((path) => posix.join(dir, path))
    .filter((path) => !tree.paths.some((it) => it.startsWith(path)));

  return [
    {
      ...packageOf(root, own, rootBuild),
      installer: client.installer,
      needs: [await requirement(tree, dir, NODE, engine), ...nodeFor(client)],
      tools: when(client.provider, `npm install --global --prefix ~/.local ${client.provider}`),
      install: when(
        client.locked || client.provider || root.broken || hasScripts || hasDependencies,
        client.install,
      ),
      installed: [...all.map((it) => posix.join(it.dir, "node_modules")), ...extras],
      reproducible: client.locked && !hasScripts,
    },
    ...dependenciesFirst(members).map((member) => {
      const { scripts } = member.manifest;
      const checks = checkScripts(scripts).filter(
        (name) => !own.includes(name) && !(rootTests && name.startsWith("test")),
      );
      return packageOf(member, checks, rootBuild ? undefined : buildScript(scripts));
    }),
  ];
}

async function clientOf(tree: Tree, { dir, manifest }: Folder, pnpmOfCi?: string): Promise<Client> {
  const [named, wanted] = (textsOf(manifest.packageManager)[0] ?? "").split(/[@+]/);
  const version = semver.valid(wanted);

  if (named === "pnpm" || (!named && tree.has(dir, "pnpm-lock.yaml"))) {
    const format = /^lockfileVersion: '?(\d)/.exec(await tree.text(dir, "pnpm-lock.yaml"))?.[1];
    const provider = `pnpm@${version ?? pnpmOfCi ?? (format === "5" ? 7 : format === "6" ? 8 : 10)}`;
    const install = `pnpm install ${format ? "--frozen-lockfile" : "--no-lockfile"} ${PNPM_STORE}`;
    return { installer: "pnpm", name: "pnpm", provider, install, locked: !!format };
  }

  if (named === "yarn" || (!named && tree.has(dir, "yarn.lock"))) {
    const lockfile = await tree.text(dir, "yarn.lock");
    const yarn = { name: "yarn", locked: lockfile !== "" } as const;

    if (version ? semver.major(version) > 1 : lockfile.includes("__metadata:")) {
      const provider = `@yarnpkg/cli-dist@${version ?? 4}`;
      const install = `yarn install --${yarn.locked ? "" : "no-"}immutable`;
      return { ...yarn, installer: "berry", launcher: "yarn run", provider, install };
    }
    const install = [
      ...when(lockfile.includes("//registry.yarnpkg.com/"), MAP_YARN_HOST, "rm yarn.lock.bak"),
      `yarn install ${yarn.locked ? "--frozen-lockfile" : "--no-lockfile"}`,
    ].join(" && ");
    return { ...yarn, installer: "yarn", provider: `yarn@${version ?? 1}`, install };
  }

  const locked = tree.has(dir, "package-lock.json") || tree.has(dir, "npm-shrinkwrap.json");
  const install = locked ? "npm ci" : "npm install --no-package-lock";
  return { installer: "npm", name: "npm", install, locked };
}

function nodeFor({ name, provider }: Client): Requirement[] {
  const version = provider?.split("@").at(-1) ?? "";
  const row = OLDEST_NODE.find((it) => it.name === name && Number.parseInt(version, 10) >= it.from);
  if (!row) return [];

  const range = `>=${row.node}`;
  return [
    { tool: "node", ranges: [range], asked: `${range} (for ${name} ${version})`, strict: true },
  ];
}

function dependenciesOf({ manifest }: Folder): Record<string, unknown> {
  return {
    ...manifest.dependencies,
    ...manifest.devDependencies,
    ...manifest.optionalDependencies,
  };
}

function usedBy(folder: Folder, members: readonly Folder[]): Folder[] {
  const dependencies = dependenciesOf(folder);
  return members.filter(({ manifest }) => Object.hasOwn(dependencies, String(manifest.name)));
}

/** Members import each other's build output. */
function dependenciesFirst(members: readonly Folder[]): Folder[] {
  const seen = new Set<Folder>();

  function visit(folder: Folder): Folder[] {
    if (seen.has(folder)) return [];
    seen.add(folder);
    return [...usedBy(folder, members).flatMap(visit), folder];
  }
  return members.flatMap(visit);
}
