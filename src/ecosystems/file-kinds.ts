import { posix } from "node:path";
import { ECOSYSTEMS } from "./index.js";
import { OTHER_CODE, OTHER_LOCKFILES } from "./other-languages.js";
import { matchesAny } from "./shared/patterns.js";
import { isTestPath } from "./test-path.js";

const CODE = [...ECOSYSTEMS.map(({ files }) => files.code), OTHER_CODE];

/** Code that tests are not expected for: documentation, examples, tool settings, declarations. */
const UNTESTED_CODE = [
  /^(?:docs?|examples?)\/|(?:^|\/)\./,
  ...ECOSYSTEMS.flatMap(({ files }) => files.untested),
];

/** Those that a project may keep or do without. */
const LOCKFILES: ReadonlySet<string> = new Set([
  ...ECOSYSTEMS.flatMap(({ dependencies }) => [
    ...(dependencies.needsLockfile ? [] : dependencies.lockfiles),
    ...dependencies.otherLockfiles,
  ]),
  ...OTHER_LOCKFILES,
]);

/** Code that ships, as opposed to tests, documentation and settings. */
export function isSourcePath(path: string): boolean {
  return matchesAny(CODE, path) && !matchesAny(UNTESTED_CODE, path) && !isTestPath(path);
}

export function isLockfile(path: string): boolean {
  return LOCKFILES.has(posix.basename(path));
}

export function isChangeset(path: string): boolean {
  return /^\.changeset\/(?!readme\.md$)[^/]+\.md$/i.test(path);
}
