import { posix } from "node:path";
import picomatch from "picomatch";
import semver from "semver";
import { type Manifest, parseManifest } from "../manifest.js";
import { buildScript, checkCommand, checkScripts, focusedOn, runScript } from "./node-scripts.js";
import { foldersNamed, type Installer, NOTHING, type Package, when } from "./package.js";
import { foldersWith, type Tree, textsOf, valueAt, yamlOf } from "./tree.js";
import { inRange, requirement } from "./versions.js";

const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall", "prepare"];

/** A script that only passes the work on to the members of a workspace. */
const FANS_OUT =
  /--workspaces|\s-ws\b|pnpm (?:run )?(?:-r|--recursive)|yarn workspaces|\b(?:turbo|lerna) run/;

/** Beside the checkout, pnpm would put its store into it. */
export const PNPM_STORE = "--store-dir ~/.pnpm-store";

/** Yarn 1 fetches from the URLs in its lockfile. Only set-up's own copy is rewritten. */
const MAP_YARN_HOST = 'sed -i.bak "s#https://registry.yarnpkg.com/#$YARN_REGISTRY#" yarn.lock';

interface Folder {
  dir: string;
  manifest: Manifest;
  /** npm's own complaint about a broken manifest is the best explanation, so it is installed. */
  broken: boolean;
}

interface Client {
  installer: Installer;
  name: "npm" | "pnpm" | "yarn";
  /** The npm package that provides it. */
  provider?: string;
  install: string;
  locked: boolean;
}

export async function detectNode(tree: Tree, workflows: string): Promise<Package[]> {
  const folders: Folder[] = [];
  for (const dir of foldersWith(tree, "package.json")) {
    const manifest = parseManifest(Buffer.from(await tree.text(dir, "package.json")));
    const empty = { scripts: {}, dependencies: {}, devDependencies: {}, optionalDependencies: {} };
    folders.push({ dir, manifest: manifest ?? empty, broken: !manifest });
  }

  const packages: Package[] = [];
  const taken = new Set<Folder>();

  for (const root of folders) {
    if (taken.has(root)) continue;

    const members = await membersOf(tree, root, folders);
    for (const member of members) taken.add(member);

    // Below the root, a package.json with nothing to check is often just a marker of module type.
    const matters =
      root.dir === "." || members.length > 0 || checkScripts(root.manifest.scripts, "").length > 0;
    if (matters) packages.push(...(await workspaceOf(tree, root, members, workflows)));
  }
  return packages;
}

async function membersOf(tree: Tree, root: Folder, folders: Folder[]): Promise<Folder[]> {
  const { workspaces } = root.manifest;
  const pnpm = yamlOf(await tree.text(root.dir, "pnpm-workspace.yaml"));
  const globs = [workspaces, valueAt(workspaces, "packages"), valueAt(pnpm, "packages")].flatMap(
    textsOf,
  );

  const matches = (glob: string, dir: string): boolean =>
    picomatch.isMatch(dir, posix.join(root.dir, glob).replace(/\/$/, "") || ".");
  const isMember = ({ dir }: Folder): boolean =>
    globs.some((glob) => !glob.startsWith("!") && matches(glob, dir)) &&
    !globs.some((glob) => glob.startsWith("!") && matches(glob.slice(1), dir));

  return folders.filter((folder) => folder !== root && isMember(folder));
}

async function workspaceOf(
  tree: Tree,
  root: Folder,
  members: Folder[],
  workflows: string,
): Promise<Package[]> {
  const { dir, manifest } = root;
  const client = await clientOf(tree, root);
  const launcher = client.installer === "berry" ? "yarn run" : "npx";

  const names = checkScripts(manifest.scripts, dir === "." ? workflows : "");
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
      build: build ? [runScript(client.name, build)] : [],
      checks: checks.map((name) => checkCommand(client.name, name, folder.manifest.scripts)),
      uses: [
        ...usedBy(folder, members).map((it) => it.dir),
        ...foldersNamed(folder.dir, JSON.stringify(dependenciesOf(folder))),
      ],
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
      needs: [await requirement(tree, dir, "node", engine)],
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
      const checks = checkScripts(scripts, "").filter(
        (name) => !own.includes(name) && !(rootTests && name.startsWith("test")),
      );
      return packageOf(member, checks, rootBuild ? undefined : buildScript(scripts));
    }),
  ];
}

async function clientOf(tree: Tree, { dir, manifest }: Folder): Promise<Client> {
  const [named, wanted] = (textsOf(manifest.packageManager)[0] ?? "").split(/[@+]/);
  const version = semver.valid(wanted);

  if (named === "pnpm" || (!named && tree.has(dir, "pnpm-lock.yaml"))) {
    const format = /^lockfileVersion: '?(\d)/.exec(await tree.text(dir, "pnpm-lock.yaml"))?.[1];
    const provider = `pnpm@${version ?? (format === "5" ? 7 : format === "6" ? 8 : 10)}`;
    const install = `pnpm install ${format ? "--frozen-lockfile" : "--no-lockfile"} ${PNPM_STORE}`;
    return { installer: "pnpm", name: "pnpm", provider, install, locked: !!format };
  }

  if (named === "yarn" || (!named && tree.has(dir, "yarn.lock"))) {
    const lockfile = await tree.text(dir, "yarn.lock");
    const yarn = { name: "yarn", locked: lockfile !== "" } as const;

    if (version ? semver.major(version) > 1 : lockfile.includes("__metadata:")) {
      const provider = `@yarnpkg/cli-dist@${version ?? 4}`;
      const install = `yarn install --${yarn.locked ? "" : "no-"}immutable`;
      return { ...yarn, installer: "berry", provider, install };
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
