import { ECOSYSTEMS } from "./index.js";
import { OTHER_TEST_NAMES } from "./other-languages.js";
import { matchesAny } from "./shared/patterns.js";

const TEST_FOLDERS = [
  /(?:^|\/)(?:tests?|specs?|e2e)\//i,
  ...ECOSYSTEMS.flatMap(({ files }) => files.testFolders),
];

const TEST_NAMES = [...ECOSYSTEMS.flatMap(({ files }) => files.testNames), ...OTHER_TEST_NAMES];

/** Whether a path holds tests or their fixtures, by the common conventions of each language. */
export function isTestPath(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return matchesAny(TEST_FOLDERS, path) || matchesAny(TEST_NAMES, name);
}
