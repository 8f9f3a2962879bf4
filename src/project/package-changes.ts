// What becomes of the commands when a change adds, moves or removes a whole package.
import { ecosystemNamed } from "../ecosystems/index.js";
import { inFolder, isWithin, type Package } from "../ecosystems/shared/package.js";
import type { Tree } from "../ecosystems/shared/tree.js";
import { isTestPath } from "../ecosystems/test-path.js";

export interface PackageChanges {
  /** The build and checks of packages that had no checks before. */
  added: string[];
  /** The folders of such packages that have tests, and need an install that set-up did not do. */
  notSetUp: string[];
  /** The folders that are gone, and whose commands can run no more. */
  removed: string[];
}

export const NO_PACKAGE_CHANGES: PackageChanges = { added: [], notSetUp: [], removed: [] };

/** `after` are the packages of `tree`. */
export function comparePackages(
  before: readonly Package[],
  after: readonly Package[],
  tree: Tree,
): PackageChanges {
  const formerly = ({ dir, ecosystem }: Package): Package | undefined =>
    before.find((it) => it.dir === dir && it.ecosystem === ecosystem);
  const pathsIn = ({ dir }: Package): string[] => tree.paths.filter((path) => isWithin(dir, path));
  const isSetUp = (it: Package): boolean =>
    it.install.every((command) => formerly(it)?.install.includes(command));
  const hasTests = (it: Package): boolean =>
    pathsIn(it).some(
      (path) => isTestPath(path) && ecosystemNamed(it.ecosystem).files.code.test(path),
    );

  const fresh = after.filter((it) => it.checks.length > 0 && !formerly(it)?.checks.length);
  const lacking = fresh.filter((it) => !isSetUp(it) && hasTests(it));

  return {
    added: fresh.filter(isSetUp).flatMap((it) => inFolder(it.dir, [...it.build, ...it.checks])),
    notSetUp: lacking.map(({ dir }) => dir),
    removed: [...new Set(before.filter((it) => pathsIn(it).length === 0).map(({ dir }) => dir))],
  };
}

export function runsIn(dir: string, command: string): boolean {
  return inFolder(dir, [""]).some((start) => start !== "" && command.startsWith(start));
}
