import { lines } from "../../core/words.js";
import { EMPTY_TREE } from "../../workspace/tree-files.js";
import type { Checkout, Donor, History } from "../../workspace/workspace.js";
import { beforeForge } from "../before-forge.js";
import { measureUntilFailure } from "../command.js";
import { inFolder, ownerOf, type Package } from "../detect/package.js";
import { isAside, readTree } from "../detect/tree.js";
import type { EnvironmentContext } from "./checkouts.js";
import { ecosystemOf, isInstallerSetting, isKeptLockfile, manifestDigest } from "./manifests.js";
import { type ChangedFile, type Update, updateFor } from "./updates.js";

/** The dependencies for one state of the manifests. */
export type Supply =
  | {
      ok: true;
      donor: Donor;
      /** Offline commands that run the install scripts which fetching left out. */
      rebuild: string[];
      /** Lockfiles as the package managers left them, where that differs. */
      lockfiles: Map<string, Buffer>;
      /** Why a part was not fetched, where the checks will show by themselves if that matters. */
      notes: string[];
    }
  | { ok: false; reason: string };

type Step = Update & { owner: Package };

/** Set-up's own dependencies or, if `tree` asks for others, ones fetched without running code. */
export async function supplyFor(context: EnvironmentContext, tree: string): Promise<Supply> {
  const steps = await stepsFor(context, tree);
  const refusals = steps.filter((step) => step.kind === "refused");
  const fatal = refusals.find(({ stale }) => stale);
  if (fatal) return { ok: false, reason: fatal.reason };

  const notes = refusals.map(({ reason }) => reason);
  if (!steps.some(({ kind }) => kind === "fetch")) {
    return { ok: true, donor: context.pristine, rebuild: [], lockfiles: new Map(), notes };
  }

  const { supplies } = context.project;
  const key = await manifestDigest(context.workspace.history, tree);
  const supply = supplies.get(key) ?? (await fetchFor(context, tree, steps, notes));

  // A failure may be the registry's, and is worth another try.
  if (supply.ok) supplies.set(key, supply);
  return supply;
}

/** Lockfiles that do not match their manifests. Go's are left out, since Go itself objects. */
export function staleLockfiles(supply: Supply): string[] {
  return supply.ok ? [...supply.lockfiles.keys()].filter((path) => ecosystemOf(path) !== "go") : [];
}

async function stepsFor(context: EnvironmentContext, tree: string): Promise<Step[]> {
  const { history } = context.workspace;
  const commit = beforeForge(context.recorder.state.start);
  const installers = context.project.packages.filter(({ installer }) => installer);
  if (installers.length === 0) return [];

  const changed = (await history.changedPaths(await history.treeOf(commit), tree)).filter(
    (path) => ecosystemOf(path) && (!isAside(path) || ecosystemOf(path) === "python"),
  );
  if (changed.length === 0) return [];

  const [before, after] = await Promise.all([readTree(history, commit), readTree(history, tree)]);
  const files = new Map<Package, ChangedFile[]>();

  for (const path of changed) {
    const owner = ownerOf(
      installers.filter((it) => it.ecosystem === ecosystemOf(path)),
      path,
    );
    const file = { path, before: await before.text(path), after: await after.text(path) };
    if (owner) files.set(owner, [...(files.get(owner) ?? []), file]);
  }
  return [...files].map(([owner, own]) => ({ ...updateFor(owner, own, before), owner }));
}

async function fetchFor(
  context: EnvironmentContext,
  tree: string,
  steps: readonly Step[],
  notes: string[],
): Promise<Supply> {
  const { workspace, pristine, recorder } = context;
  const { history } = workspace;
  const fetches = steps.filter((step) => step.kind === "fetch");

  const bare = await manifestsOnly(history, beforeForge(recorder.state.start), tree);
  const donor = await workspace.checkout(bare, { dependenciesFrom: pristine });
  if (fetches.some(({ owner }) => owner.installer === "cargo"))
    await stubTargets(history, tree, donor);

  const commands = fetches.flatMap(({ owner, fetch }) => inFolder(owner.dir, [fetch]));
  const records = await measureUntilFailure(context, donor, commands, { network: true });
  const failed = records.find(({ status }) => status !== "passed");
  if (failed) {
    await donor.dispose();
    return { ok: false, reason: lines(`\`${failed.command}\` failed:`, failed.output) };
  }

  const rebuild = fetches.flatMap((it) => inFolder(it.owner.dir, it.rebuild ? [it.rebuild] : []));
  const modules = fetches.filter(({ owner }) => owner.installer === "go").map(({ owner }) => owner);
  const lockfiles = await changedLockfiles(history, tree, donor, modules);
  return { ok: true, donor, rebuild, lockfiles, notes };
}

/** A commit of the tree's manifests and lockfiles, and the start's settings for package managers. */
async function manifestsOnly(history: History, start: string, tree: string): Promise<string> {
  const settings = (await history.listFiles(start))
    .map(({ path }) => path)
    .filter(isInstallerSetting);
  const manifests = (await history.listFiles(tree))
    .filter(({ path, type }) => type !== "symlink" && ecosystemOf(path))
    .map(({ path }) => path);

  const picked = await history.pick(
    await history.pick(EMPTY_TREE, start, settings),
    tree,
    manifests,
  );
  return history.commit(picked, [], "Manifests");
}

/** Cargo refuses a crate whose targets are missing. Tracked, the empty files are never handed on. */
async function stubTargets(history: History, tree: string, donor: Checkout): Promise<void> {
  const sources = (await history.listFiles(tree)).filter(({ path }) => path.endsWith(".rs"));
  for (const { path } of sources) await donor.files.write(path, Buffer.alloc(0));

  const snapshot = await donor.snapshot();
  if (snapshot.ok) await donor.moveHead(await history.commit(snapshot.tree, [], "Targets"));
}

/** Only those that the project keeps, and go.sum, without which a module does not build. */
async function changedLockfiles(
  history: History,
  tree: string,
  donor: Checkout,
  goModules: readonly Package[],
): Promise<Map<string, Buffer>> {
  const kept = (await history.listFiles(tree)).map(({ path }) => path).filter(isKeptLockfile);
  const changed = new Map<string, Buffer>();

  for (const path of [...kept, ...goModules.map(({ dir }) => `${dir}/go.sum`)]) {
    const [now, was] = [await donor.files.read(path), await history.readFile(tree, path)];
    if (now.ok && !was?.equals(now.bytes)) changed.set(now.path, now.bytes);
  }
  return changed;
}
