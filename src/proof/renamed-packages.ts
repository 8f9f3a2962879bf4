// Some runners begin a test's name with its package's, which a change can rename.
import { entriesOf, type Ledger } from "../domain/ledger.js";
import { ecosystemOfFormat, manifestFormatOf } from "../ecosystems/formats.js";
import { importedUnitOf } from "../ecosystems/imports.js";
import { folderOf } from "../ecosystems/shared/file-names.js";
import type { History } from "../workspace/workspace.js";
import type { Subject } from "./bench.js";
import { findMoves } from "./moves.js";
import type { BaseRun } from "./parts.js";
import type { Usage } from "./usage.js";

/** Old and new names, the narrowest first. */
export type PackageNames = readonly (readonly [from: string, to: string])[];

export async function renamedPackages(
  history: History,
  change: Pick<Subject, "base" | "commit" | "changes" | "roles">,
): Promise<PackageNames> {
  const { changes } = change;
  const manifests = changes.filter((it) => it.status === "modified" && manifestFormatOf(it.path));
  const leavesFolder = changes.some(
    ({ path, status }) => status === "deleted" && importedUnitOf(path) !== path,
  );
  if (manifests.length === 0 && !leavesFolder) return [];

  const { before, after, units } = await findMoves(history, change);
  const names: [string | undefined, string | undefined][] = [];

  for (const [from, to] of units) {
    if (from.endsWith("/")) names.push([await packageIn(before, from), await packageIn(after, to)]);
  }
  for (const { path } of manifests) {
    names.push([(await before.factsOf(path))?.module, (await after.factsOf(path))?.module]);
  }
  return names
    .flatMap(([from, to]) => (from && to && from !== to ? [[from, to] as const] : []))
    .sort(([one], [other]) => other.length - one.length);
}

/** A folder's name as a package: that of its module, and the way from there. */
async function packageIn(usage: Usage, unit: string): Promise<string | undefined> {
  const folder = unit === "./" ? "" : unit;
  const [manifest] = [...usage.texts.keys()]
    .filter((path) => ecosystemOfFormat(manifestFormatOf(path))?.imports.unit === "folder")
    .filter((path) => folder.startsWith(folderOf(path)))
    .sort((one, other) => other.length - one.length);

  const module = manifest && (await usage.factsOf(manifest))?.module;
  return module && `${module}/${folder.slice(folderOf(manifest).length)}`.slice(0, -1);
}

/** The base's run, with each test under the name that it has in `now`. */
export function withNewNames(run: BaseRun, packages: PackageNames, now: Ledger): BaseRun {
  const isIn = (name: string, unit: string): boolean =>
    name.startsWith(`${unit} > `) || name.startsWith(`${unit}/`) || name === unit;
  const inUse = packages.filter(([, to]) => now.entries.some(({ name }) => isIn(name, to)));
  if (inUse.length === 0) return run;

  const present = new Set(now.entries.map(({ name }) => name));

  function rename(name: string): string {
    const found = !present.has(name) && inUse.find(([from]) => isIn(name, from));
    return found ? found[1] + name.slice(found[0].length) : name;
  }

  const { record, ledger, causes, unsteady } = run;
  const entries = entriesOf(ledger.entries.map((it) => ({ ...it, name: rename(it.name) })));
  const ids = new Map(ledger.entries.map(({ id }, at) => [id, entries[at]?.id]));

  return {
    ...run,
    record: { ...record, failingTests: record.failingTests.map(rename) },
    ledger: { ...ledger, entries, unloadable: ledger.unloadable.map(rename) },
    causes: causes?.map(([test, digests]) => [rename(test), digests]),
    unsteady: unsteady?.map((id) => ids.get(id) ?? id),
  };
}
