import { posix } from "node:path";
import {
  type ChangedFile,
  type Dependencies,
  NONE,
  refuse,
  type Update,
} from "../shared/dependencies.js";
import type { Package } from "../shared/package.js";
import type { Tree } from "../shared/tree.js";
import { PNPM_STORE } from "./detect.js";
import { parseManifest } from "./manifest.js";

const LOCKFILES = ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock"];

const FIELDS = [
  ...["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"],
  ...["overrides", "resolutions", "pnpm", "workspaces", "packageManager"],
];

/** Packages from these sources are built by their own scripts, whatever the options say. */
const BUILT_ON_FETCH = /exec(?::|%3A)|git\+|git:|git@|github:|\.git#|"packageManager":"[^"]*/gi;

/** Some versions of npm run a linked folder's `prepare` despite --ignore-scripts. */
const NPM = "npm install --ignore-scripts --script-shell=true --git=false";

export const dependencies: Dependencies = {
  manifests: [/(?:^|\/)(?:package\.json|pnpm-workspace\.yaml)$/],
  manifestPrograms: [],
  lockfiles: LOCKFILES,
  otherLockfiles: ["deno.lock"],
  settings: [
    /(?:^|\/)(?:\.npmrc|\.yarnrc(?:\.yml)?)$/,
    /(?:^|\/)(?:\.yarn\/(?:releases|plugins|patches)|patches)\/[^\n]*$/,
  ],

  needsLockfile: false,
  hasManifestsAside: false,
  isReadByCompiler: false,

  update,
  publishedCopies,
};

/** What to do instead of fetching, whichever the client. Undefined if it may fetch. */
export function insteadOfFetch(files: readonly ChangedFile[]): Update | undefined {
  const [before = "", after = ""] = (["before", "after"] as const).map((side) =>
    files.map((file) => declaredIn(file.path, file[side])).join("\n"),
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
  return undefined;
}

function update({ installer, dir }: Package, files: readonly ChangedFile[], start: Tree): Update {
  const other = insteadOfFetch(files);
  if (other) return other;

  const isLocked = isLockedIn(start.paths.filter((path) => posix.dirname(path) === dir));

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
function declaredIn(path: string, text: string): string {
  const manifest = posix.basename(path) === "package.json" && parseManifest(Buffer.from(text));
  if (!manifest) return text;

  const fields = FIELDS.map((name) => JSON.stringify({ [name]: manifest[name] }));
  return fields.join("\n").replace(/[{},]/g, "\n");
}

function isLockedIn(paths: readonly string[]): boolean {
  return paths.some((path) => LOCKFILES.includes(posix.basename(path)));
}

/** A project's tools may ask for the project. Without a lockfile they get today's release. */
async function publishedCopies({ dir }: Package, tree: Tree): Promise<string[]> {
  if (isLockedIn(tree.paths)) return [];

  const name = parseManifest(Buffer.from(await tree.text(dir, "package.json")))?.name;
  return typeof name === "string" ? [`*/node_modules/${name}`] : [];
}
