// How each package manager follows a changed manifest without running anything that was written
// during the run, or that came from the registry.
import { posix } from "node:path";
import { PNPM_STORE } from "../detect/node.js";
import { type Package, quote } from "../detect/package.js";
import { PIP, UV_SYNC, VIRTUALENV } from "../detect/python.js";
import { type Tree, tableOf, textsOf, tomlOf, valueAt } from "../detect/tree.js";
import { parseManifest } from "../manifest.js";
import { isKeptLockfile } from "./manifests.js";

export type Update =
  | { kind: "none" }
  /** `stale`: checks would pass on the old dependencies without noticing. */
  | { kind: "refused"; reason: string; stale: boolean }
  /** `fetch` has network and sees only manifests. `rebuild` has neither limit nor network. */
  | { kind: "fetch"; fetch: string; rebuild?: string };

export interface ChangedFile {
  path: string;
  before: string;
  after: string;
}

const NONE: Update = { kind: "none" };

const NODE_FIELDS = [
  ...["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"],
  ...["overrides", "resolutions", "pnpm", "workspaces", "packageManager"],
];

/** Packages from these sources are built by their own scripts, whatever the options say. */
const BUILT_ON_FETCH = /exec(?::|%3A)|git\+|git:|git@|github:|\.git#|"packageManager":"[^"]*/gi;

/** A name with extras, versions and markers: no path, URL or option. */
const FROM_THE_INDEX = /^[a-z\d][\w.-]*(?: ?\[[\w, -]*\])? *(?:[<>=!~(;][^@/\\]*)?$/i;

/** pip takes such a name for a file. */
const ARCHIVE = /\.(?:whl|zip|tar|t[gbxl]z)\b/i;

/** Some versions of npm run a linked folder's `prepare` despite --ignore-scripts. */
const NPM = "npm install --ignore-scripts --script-shell=true --git=false";

export function updateFor(owner: Package, files: readonly ChangedFile[], start: Tree): Update {
  switch (owner.installer) {
    case "npm":
    case "pnpm":
    case "yarn":
    case "berry":
      return nodeUpdate(owner, files, start);
    case "pip":
    case "uv":
    case "poetry":
      return pythonUpdate(owner, files);
    case "go":
      return { kind: "fetch", fetch: "GOVCS='*:off' go mod download all" };
    case "cargo":
      return { kind: "fetch", fetch: "cargo fetch" };
    case "maven": {
      const reason =
        "Maven runs a pom's plugins and extensions in order to fetch, so only the artifacts " +
        "that set-up fetched are available.";
      return { kind: "refused", reason, stale: false };
    }
    case undefined:
      return NONE;
  }
}

function nodeUpdate(
  { installer, dir }: Package,
  files: readonly ChangedFile[],
  start: Tree,
): Update {
  const [before = "", after = ""] = (["before", "after"] as const).map((side) =>
    files.map((file) => nodeDependencies(file.path, file[side])).join("\n"),
  );
  if (before === after) return NONE;

  const sources = (text: string): string[] =>
    text.split("\n").filter((it) => it.match(BUILT_ON_FETCH));
  const known = new Set(sources(before));
  if (sources(after).some((line) => !known.has(line))) {
    return refuse(
      "a git or exec: dependency, or another package manager, runs code as it is fetched",
    );
  }

  const lockfiles = start.paths.filter(
    (path) => posix.dirname(path) === dir && isKeptLockfile(path),
  );
  const isLocked = lockfiles.some((path) => /(?:\.json|\.yaml|yarn\.lock)$/.test(path));

  if (installer === "pnpm") {
    const lock = isLocked ? "--no-frozen-lockfile" : "--no-lockfile";
    const fetch = `pnpm install --ignore-scripts --ignore-pnpmfile ${lock} ${PNPM_STORE}`;
    return { kind: "fetch", fetch, rebuild: `pnpm rebuild --recursive --pending ${PNPM_STORE}` };
  }
  if (installer === "berry") {
    const fetch = "yarn install --no-immutable --mode=skip-build";
    return { kind: "fetch", fetch, rebuild: "yarn rebuild" };
  }

  const fetch =
    installer === "yarn"
      ? `yarn install --ignore-scripts${isLocked ? "" : " --no-lockfile"}`
      : `${NPM}${isLocked ? "" : " --no-package-lock"}`;
  return { kind: "fetch", fetch, rebuild: "npm rebuild" };
}

/** What a file says about dependencies, an entry a line. */
function nodeDependencies(path: string, text: string): string {
  const manifest = posix.basename(path) === "package.json" && parseManifest(Buffer.from(text));
  if (!manifest) return text;

  const fields = NODE_FIELDS.map((name) => JSON.stringify({ [name]: manifest[name] }));
  return fields.join("\n").replace(/[{},]/g, "\n");
}

function pythonUpdate({ installer }: Package, files: readonly ChangedFile[]): Update {
  const [before = [], after = []] = (["before", "after"] as const).map((side) =>
    files.flatMap((file) => pythonRequirements(file.path, file[side])),
  );
  const known = new Set(before);
  const added = [...new Set(after.filter((it) => !known.has(it)))];

  const relocks = after.length !== before.length || files.some(({ path }) => isKeptLockfile(path));
  if (added.length === 0 && (installer === "pip" || !relocks)) return NONE;
  if (installer === "poetry") return refuse("Poetry may run a package's setup.py to resolve it");

  if (installer === "uv" && files.some(needsBuildBackend)) {
    return refuse("uv runs a build backend to read dynamic metadata or a new source");
  }

  const odd = added.find((it) => it.length > 500 || ARCHIVE.test(it) || !FROM_THE_INDEX.test(it));
  if (odd) return refuse(`only wheels named by version can be installed, and "${odd}" is not one`);

  const fetch =
    installer === "uv"
      ? `${UV_SYNC} --all-groups --no-build --no-install-workspace`
      : `${VIRTUALENV} && ${PIP} --only-binary :all: ${added.map(quote).join(" ")}`;
  return { kind: "fetch", fetch };
}

/** uv's --no-build does not cover editable projects. */
function needsBuildBackend({ path, before, after }: ChangedFile): boolean {
  if (!path.endsWith(".toml")) return false;

  const layout = (text: string): string =>
    JSON.stringify(["sources", "workspace"].map((it) => valueAt(tomlOf(text), "tool", "uv", it)));
  const project = valueAt(tomlOf(after), "project");
  const isStatic = valueAt(project, "version") && !valueAt(project, "dynamic");

  return !isStatic || layout(before) !== layout(after);
}

function pythonRequirements(path: string, text: string): string[] {
  if (isKeptLockfile(path)) return [];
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

function refuse(why: string): Update {
  const reason = `Forge fetches only what needs no code to run, and ${why}.`;
  return { kind: "refused", reason, stale: true };
}
