import { posix } from "node:path";
import {
  type Change,
  type ChangedFile,
  type Dependencies,
  NONE,
  refuse,
  type Update,
} from "../shared/dependencies.js";
import type { Package } from "../shared/package.js";
import { type Tree, tableOf, textsOf, tomlOf, valueAt } from "../shared/tree.js";
import { askedBeforeAndAfter } from "./asked.js";
import { CONSTRAINTS_FILE, declaredIn, REQUIREMENTS_FILES } from "./declared.js";
import { INTO_VIRTUALENV, pipUpdate, refuseOdd } from "./pip-fetch.js";
import { reinstalls } from "./reinstall.js";
import { isFromTheIndex, without } from "./requirement.js";
import { dynamicFields, UV_FETCH, uvStandIns } from "./uv-fetch.js";

const LOCKFILES = ["uv.lock", "poetry.lock"];

export const dependencies: Dependencies = {
  manifests: [/(?:^|\/)pyproject\.toml$/, ...REQUIREMENTS_FILES, CONSTRAINTS_FILE],
  manifestPrograms: [/(?:^|\/)setup\.(?:py|cfg)$/],
  lockfiles: LOCKFILES,
  otherLockfiles: ["pdm.lock", "Pipfile.lock"],
  settings: [/(?:^|\/)uv\.toml$/],

  needsLockfile: false,
  hasManifestsAside: true,
  isReadByCompiler: false,

  update,
  alsoReads,
  reinstalls,
  publishedCopies: async () => [],
};

async function alsoReads(owner: Package, change: Change): Promise<string[]> {
  if (owner.installer !== "pip") return [];
  return (await askedBeforeAndAfter(owner, change)).flatMap(({ paths }) => paths);
}

function update(
  owner: Package,
  files: readonly ChangedFile[],
  _: Tree,
  change: Change,
): Update | Promise<Update> {
  return owner.installer === "pip" ? pipUpdate(owner, change) : lockedUpdate(owner, files);
}

function lockedUpdate({ installer, dir }: Package, files: readonly ChangedFile[]): Update {
  const [before = [], after = []] = (["before", "after"] as const).map((side) =>
    files.flatMap((file) => requirementsIn(file.path, file[side])),
  );
  const added = without(after, before);

  const relocks = after.length !== before.length || files.some(({ path }) => isLockfile(path));
  if (added.length === 0 && !relocks) return NONE;
  if (installer === "poetry") return refuse("Poetry may run a package's setup.py to resolve it");

  if (files.some(needsBuildBackend)) {
    return refuse("uv runs a build backend to read dynamic dependencies or a new source");
  }

  const odd = added.find((it) => !isFromTheIndex(it) && !it.startsWith(".["));
  if (odd) return refuseOdd(odd);

  return { ...INTO_VIRTUALENV, fetch: UV_FETCH, standIns: (all) => uvStandIns(dir, all) };
}

function needsBuildBackend({ path, before, after }: ChangedFile): boolean {
  if (!path.endsWith(".toml")) return false;

  const layout = (text: string): string =>
    JSON.stringify(["sources", "workspace"].map((it) => valueAt(tomlOf(text), "tool", "uv", it)));
  const isStatic = dynamicFields(tomlOf(after)).every((it) => it === "version");

  return !isStatic || layout(before) !== layout(after);
}

function requirementsIn(path: string, text: string): string[] {
  if (isLockfile(path) || CONSTRAINTS_FILE.test(path)) return [];

  const pyproject = tomlOf(path.endsWith(".toml") ? text : "");
  const poetry = ["dependencies", "dev-dependencies", "group"].flatMap((key) =>
    Object.entries(tableOf(valueAt(pyproject, "tool", "poetry", key))).map((it) =>
      JSON.stringify(it),
    ),
  );

  const limits = ["constraint-dependencies", "override-dependencies"].flatMap((key) =>
    textsOf(valueAt(pyproject, "tool", "uv", key)),
  );

  return [...declaredIn(path, text).lists.flatMap(({ lines }) => lines), ...limits, ...poetry];
}

function isLockfile(path: string): boolean {
  return LOCKFILES.includes(posix.basename(path));
}
