import { ecosystemNamed } from "../ecosystems/index.js";
import type { Change, ChangedFile, Reinstall, Update } from "../ecosystems/shared/dependencies.js";
import { inFolder, isWithin, ownerOf, type Package } from "../ecosystems/shared/package.js";
import { matchesAny } from "../ecosystems/shared/patterns.js";
import { isAside, readTree } from "../ecosystems/shared/tree.js";
import { decodeText } from "../text/decode.js";
import { lines } from "../text/words.js";
import { EMPTY_TREE } from "../workspace/tree-files.js";
import type { Checkout, History, Workspace } from "../workspace/workspace.js";
import { measureUntilFailure } from "./command.js";
import type { EnvironmentContext } from "./context.js";
import {
  ecosystemOf,
  isInstallerSetting,
  isKeptLockfile,
  isManifestOf,
  manifestDigest,
} from "./manifests.js";
import type { Supply } from "./project.js";

type Step = Update & { owner: Package; files: ChangedFile[] };
type Fetch = Extract<Step, { kind: "fetch" }>;

/** Set-up's own dependencies or, if `tree` asks for others, ones fetched without running code. */
export async function supplyFor(context: EnvironmentContext, tree: string): Promise<Supply> {
  const change = await changeTo(context, tree);
  const steps = await stepsFor(change);
  const refusals = steps.filter((step) => step.kind === "refused");
  const fatal = refusals.find(({ stale }) => stale);
  if (fatal) return { ok: false, reason: fatal.reason };

  const notes = refusals.map(({ reason }) => reason);
  const reinstalls = await reinstallsOf(change);
  if (reinstalls.length === 0 && !steps.some(({ kind }) => kind === "fetch")) {
    const donor = context.pristine;
    return { ok: true, donor, rebuild: [], reinstalls, lockfiles: new Map(), notes };
  }

  const { supplies } = context.project;
  const digest = await manifestDigest(context.workspace.history, tree);
  const key = JSON.stringify([digest, reinstalls, steps.map(({ files }) => files)]);
  const supply = supplies.get(key) ?? (await fetchFor(context, tree, steps, reinstalls, notes));

  // A failure may be the registry's, and is worth another try.
  if (supply.ok) supplies.set(key, supply);
  return supply;
}

/** Lockfiles that do not match their manifests. Left out are those whose own tools object. */
export function staleLockfiles(supply: Supply): string[] {
  const paths = supply.ok ? [...supply.lockfiles.keys()] : [];
  return paths.filter((path) => !ecosystemOf(path)?.dependencies.needsLockfile);
}

async function changeTo(context: EnvironmentContext, tree: string): Promise<Change | undefined> {
  const { workspace, project, setUpAt } = context;
  const { history } = workspace;
  const { packages, setup } = project;
  if (packages.length === 0) return undefined;

  const changed = await history.changedPaths(await history.treeOf(setUpAt), tree);
  if (changed.length === 0) return undefined;

  const [start, now] = await Promise.all([readTree(history, setUpAt), readTree(history, tree)]);
  return { changed, start, now, packages, setup };
}

async function stepsFor(change: Change | undefined): Promise<Step[]> {
  if (!change) return [];

  const { changed, start, now, packages } = change;
  const installers = packages.filter(({ installer }) => installer);
  const paths = new Map<Package, string[]>();
  const give = (owner: Package, path: string) =>
    paths.set(owner, [...(paths.get(owner) ?? []), path]);

  for (const path of changed) {
    const dependencies = ecosystemOf(path)?.dependencies;
    if (!dependencies || (isAside(path) && !dependencies.hasManifestsAside)) continue;

    const readers = installers.filter((it) => isManifestOf(ecosystemNamed(it.ecosystem), path));
    const owner = ownerOf(readers, path);
    if (owner) give(owner, path);
  }
  for (const owner of installers) {
    const read = await ecosystemNamed(owner.ecosystem).dependencies.alsoReads?.(owner, change);
    for (const path of read ?? []) if (changed.includes(path)) give(owner, path);
  }

  const steps: Step[] = [];
  for (const [owner, own] of paths) {
    if (!now.paths.some((it) => isWithin(owner.dir, it))) continue;

    const files: ChangedFile[] = [];
    for (const path of new Set(own)) {
      files.push({ path, before: await start.text(path), after: await now.text(path) });
    }
    const { dependencies } = ecosystemNamed(owner.ecosystem);
    steps.push({ ...(await dependencies.update(owner, files, start, change)), owner, files });
  }
  return steps;
}

/** What `tree` would install otherwise than set-up did, such as the project's own packages. */
export async function reinstallsFor(
  context: EnvironmentContext,
  tree: string,
): Promise<Reinstall[]> {
  return reinstallsOf(await changeTo(context, tree));
}

async function reinstallsOf(change: Change | undefined): Promise<Reinstall[]> {
  if (!change || change.setup.length === 0) return [];

  const names = new Set(change.packages.map(({ ecosystem }) => ecosystem));
  const finders = [...names].flatMap((it) => ecosystemNamed(it).dependencies.reinstalls ?? []);
  return (await Promise.all(finders.map((find) => find(change)))).flat();
}

async function fetchFor(
  context: EnvironmentContext,
  tree: string,
  steps: readonly Step[],
  reinstalls: Reinstall[],
  notes: string[],
): Promise<Supply> {
  const { workspace, pristine, setUpAt } = context;
  const { history } = workspace;
  const wanted = steps.filter((step) => step.kind === "fetch");
  const last = wanted.filter((it) => it.mustBeLast);
  if (last.length > 1) return { ok: false, reason: oneAtATime(last) };

  const fetches = [...wanted.filter((it) => !it.mustBeLast), ...last];
  const bare = await manifestsOnly(history, setUpAt, tree);
  const donor = await workspace.checkout(bare, { dependenciesFrom: pristine });
  const unwritten = await writeTracked(history, donor, await standInsFor(history, tree, fetches));
  if (unwritten) {
    await donor.dispose();
    return { ok: false, reason: unwritten };
  }

  const commands = [
    ...new Set(reinstalls.map(({ fetch }) => fetch)),
    ...fetches.flatMap(({ owner, fetch }) => inFolder(owner.dir, [fetch])),
  ];
  const records = await measureUntilFailure(context, donor, commands, { network: true });
  const failed = records.find(({ status }) => status !== "passed");
  if (failed) {
    await donor.dispose();
    return { ok: false, reason: lines(`\`${failed.command}\` failed:`, failed.output) };
  }

  const rebuild = fetches.flatMap((it) => inFolder(it.owner.dir, it.rebuild ? [it.rebuild] : []));
  const created = fetches.flatMap(({ owner, creates }) =>
    creates ? `${owner.dir}/${creates}` : [],
  );
  const lockfiles = await changedLockfiles(workspace, tree, donor, created);
  if (typeof lockfiles === "string") {
    await donor.dispose();
    return { ok: false, reason: lockfiles };
  }
  return { ok: true, donor, rebuild, reinstalls, lockfiles, notes };
}

function oneAtATime(fetches: readonly Fetch[]): string {
  const folders = fetches.map(({ owner }) => `${owner.dir}/`).join(" and ");
  return (
    `Forge cannot fetch for ${folders} at once: with network on, one fetch could run what the ` +
    "other installed. Change their dependencies in separate pull requests."
  );
}

/** A commit of the tree's manifests and lockfiles, and the start's settings for package managers. */
async function manifestsOnly(history: History, start: string, tree: string): Promise<string> {
  const settings = (await history.listFiles(start))
    .map(({ path }) => path)
    .filter(isInstallerSetting);

  const picked = await history.pick(
    await history.pick(EMPTY_TREE, start, settings),
    tree,
    await manifestPaths(history, tree),
  );
  return history.commit(picked, [], "Manifests");
}

async function manifestPaths(history: History, tree: string): Promise<string[]> {
  return (await history.listFiles(tree))
    .filter(({ path, type }) => type !== "symlink" && ecosystemOf(path))
    .map(({ path }) => path);
}

/** What the fetches are to find in place of the tree's own files, by path. */
async function standInsFor(
  history: History,
  tree: string,
  fetches: readonly Fetch[],
): Promise<Map<string, string>> {
  const stubs = fetches.flatMap((it) => it.stubs ?? []);
  const sources = (await history.listFiles(tree)).filter(({ path }) => matchesAny(stubs, path));

  const texts = new Map<string, string>();
  if (fetches.some((it) => it.standIns)) {
    const paths = await manifestPaths(history, tree);
    const files = await history.readFiles(tree, paths);

    // One that is too large to read must be replaced all the same.
    for (const path of paths) texts.set(path, decodeText(files.get(path) ?? Buffer.alloc(0)));
  }

  return new Map([
    ...sources.map(({ path }) => [path, ""] as const),
    ...fetches.flatMap((it) => [...(it.standIns?.(texts) ?? [])]),
  ]);
}

/** Tracked, the files are never handed on. Gives the reason if one cannot be written. */
async function writeTracked(
  history: History,
  donor: Checkout,
  files: ReadonlyMap<string, string>,
): Promise<string | undefined> {
  if (files.size === 0) return undefined;

  for (const [path, text] of files) {
    const written = await donor.files.write(path, Buffer.from(text));
    if (!written.ok) return `Forge must write ${path} to fetch them. Rename what is in its way.`;
  }

  const snapshot = await donor.snapshot();
  if (snapshot.ok) await donor.moveHead(await history.commit(snapshot.tree, [], "Stand-ins"));
  return undefined;
}

/** Only those that the project keeps, and those without which it does not build. Or why not. */
async function changedLockfiles(
  { history, publishable }: Workspace,
  tree: string,
  donor: Checkout,
  created: readonly string[],
): Promise<Map<string, Buffer> | string> {
  const kept = (await history.listFiles(tree)).map(({ path }) => path).filter(isKeptLockfile);
  const changed = new Map<string, Buffer>();

  for (const path of [...kept, ...created]) {
    const [now, was] = [await donor.files.read(path), await history.readFile(tree, path)];
    if (!now.ok) continue;

    const text = publishable(now.bytes.toString("latin1"), was?.toString("latin1") ?? "");
    if (text === undefined) {
      return `${path} would name a private registry's path, which may hold a token. A person must update it.`;
    }

    // Attributes may give the checkout other line endings than the blob has.
    const bytes = Buffer.from(text, "latin1");
    if (!was || decodeLines(was) !== decodeLines(bytes)) changed.set(now.path, bytes);
  }
  return changed;
}

function decodeLines(bytes: Buffer): string {
  return bytes.toString("latin1").replaceAll("\r\n", "\n");
}
