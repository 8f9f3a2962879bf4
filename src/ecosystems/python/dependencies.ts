import { posix } from "node:path";
import {
  type ChangedFile,
  type Dependencies,
  NONE,
  refuse,
  type Update,
} from "../shared/dependencies.js";
import { type Package, quote } from "../shared/package.js";
import { tableOf, textsOf, tomlOf, valueAt } from "../shared/tree.js";
import { VIRTUALENV } from "./detect.js";
import { PIP } from "./pins.js";
import { reinstalls } from "./reinstall.js";
import { isFromTheIndex } from "./requirement.js";
import { dynamicFields, UV_FETCH, uvStandIns } from "./uv-fetch.js";

const LOCKFILES = ["uv.lock", "poetry.lock"];

/** The virtualenv is on the PATH, and Python runs a wheel's `.pth` files as it starts. */
const INTO_VIRTUALENV = { kind: "fetch", mustBeLast: true } as const;

export const dependencies: Dependencies = {
  manifests: [
    /(?:^|\/)(?:pyproject\.toml|[\w-]*requirements[\w-]*\.txt)$/,
    /(?:^|\/)requirements\/[^/]+\.txt$/,
  ],
  manifestPrograms: [/(?:^|\/)setup\.(?:py|cfg)$/],
  lockfiles: LOCKFILES,
  otherLockfiles: ["pdm.lock", "Pipfile.lock"],
  settings: [/(?:^|\/)uv\.toml$/],

  needsLockfile: false,
  hasManifestsAside: true,
  isReadByCompiler: false,

  update,
  reinstalls,
  publishedCopies: async () => [],
};

function update({ installer, dir }: Package, files: readonly ChangedFile[]): Update {
  const [before = [], after = []] = (["before", "after"] as const).map((side) =>
    files.flatMap((file) => requirementsIn(file.path, file[side])),
  );
  const known = new Set(before);
  const added = [...new Set(after.filter((it) => !known.has(it)))];

  const relocks = after.length !== before.length || files.some(({ path }) => isLockfile(path));
  if (added.length === 0 && (installer === "pip" || !relocks)) return NONE;
  if (installer === "poetry") return refuse("Poetry may run a package's setup.py to resolve it");

  if (installer === "uv" && files.some(needsBuildBackend)) {
    return refuse("uv runs a build backend to read dynamic dependencies or a new source");
  }

  const odd = added.find((it) => !isFromTheIndex(it));
  if (odd) return refuse(`only wheels named by version can be installed, and "${odd}" is not one`);

  if (installer === "uv") {
    return { ...INTO_VIRTUALENV, fetch: UV_FETCH, standIns: (all) => uvStandIns(dir, all) };
  }

  const fetch = `${VIRTUALENV} && ${PIP} --only-binary :all: ${added.map(quote).join(" ")}`;
  return { ...INTO_VIRTUALENV, fetch };
}

function needsBuildBackend({ path, before, after }: ChangedFile): boolean {
  if (!path.endsWith(".toml")) return false;

  const layout = (text: string): string =>
    JSON.stringify(["sources", "workspace"].map((it) => valueAt(tomlOf(text), "tool", "uv", it)));
  const isStatic = dynamicFields(tomlOf(after)).every((it) => it === "version");

  return !isStatic || layout(before) !== layout(after);
}

function requirementsIn(path: string, text: string): string[] {
  if (isLockfile(path)) return [];
  if (path.endsWith(".txt")) {
    const lines = text.split("\n").map((line) => line.split(/(?:^|\s)(?:#|--hash)|\\/)[0]?.trim());
    return lines.flatMap((line) => line || []);
  }

  const pyproject = tomlOf(text);
  const lists = (...keys: string[]): unknown[] =>
    Object.values(tableOf(valueAt(pyproject, ...keys)));
  const poetry = ["dependencies", "dev-dependencies", "group"].flatMap((key) =>
    Object.entries(tableOf(valueAt(pyproject, "tool", "poetry", key))).map((it) =>
      JSON.stringify(it),
    ),
  );

  return [
    valueAt(pyproject, "project", "dependencies"),
    valueAt(pyproject, "tool", "uv", "dev-dependencies"),
    ...lists("project", "optional-dependencies"),
    ...lists("dependency-groups"),
    poetry,
  ].flatMap(textsOf);
}

function isLockfile(path: string): boolean {
  return LOCKFILES.includes(posix.basename(path));
}
