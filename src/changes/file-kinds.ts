import { posix } from "node:path";
import { isTestPath } from "./test-path.js";

const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|scala|rb|php|cs|swift|c|cc|cpp|h|hpp|exs?|dart|lua)$/;
/** Code that tests are not expected for: documentation, examples, tool settings, declarations. */
const UNTESTED_CODE = /^(?:docs?|examples?)\/|(?:^|\/)\.|\.config\.[cm]?[jt]s$|\.d\.[cm]?ts$/;

// go.sum is absent on purpose: a Go module needs one from its first dependency on.
const LOCKFILES: ReadonlySet<string> = new Set([
  "package-lock.json",
  "npm-shrinkwrap.json",
  "yarn.lock",
  "pnpm-lock.yaml",
  "bun.lock",
  "bun.lockb",
  "deno.lock",
  "poetry.lock",
  "uv.lock",
  "pdm.lock",
  "Pipfile.lock",
  "Cargo.lock",
  "Gemfile.lock",
  "composer.lock",
]);

/** Code that ships, as opposed to tests, documentation and settings. */
export function isSourcePath(path: string): boolean {
  return CODE.test(path) && !UNTESTED_CODE.test(path) && !isTestPath(path);
}

export function isLockfile(path: string): boolean {
  return LOCKFILES.has(posix.basename(path));
}

export function isChangeset(path: string): boolean {
  return /^\.changeset\/(?!readme\.md$)[^/]+\.md$/i.test(path);
}
