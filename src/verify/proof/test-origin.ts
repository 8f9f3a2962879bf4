import { posix } from "node:path";
import { isTestPath } from "../../changes/test-path.js";
import type { TestResult } from "../../core/test-output.js";
import { decodeText } from "../../core/text-file.js";
import type { Bench } from "./bench.js";

const MOST_FILES_READ = 300;
const MOST_TESTS = 50;
const SHORTEST_NAME = 3;
const OPENING_WORDS = 3;

/** Those of the tests that can be traced to a file that holds tests, by its path or its text. */
export async function fromTestFiles(
  { verifier, commit, changes }: Bench,
  tests: readonly TestResult[],
): Promise<TestResult[]> {
  const { history } = verifier.workspace;
  const tracked = (await history.listFiles(commit)).map(({ path }) => path);
  const files = [...new Set([...changes.map(({ path }) => path), ...tracked])].filter(holdsTests);
  const fileNames = new Set(files.map((path) => posix.basename(path)));

  const candidates = tests.slice(0, MOST_TESTS);
  const byPath = candidates.filter(({ id, path }) =>
    (path ?? id).split(/[\s/:]+/).some((word) => fileNames.has(word)),
  );
  if (byPath.length > 0) return byPath;

  for (const path of files.slice(0, MOST_FILES_READ)) {
    const bytes = await history.readFile(commit, path);
    const text = bytes ? decodeText(bytes) : "";

    const found = candidates.filter(({ id }) => namesIn(id).some((name) => text.includes(name)));
    if (found.length > 0) return found;
  }
  return [];
}

export function holdsTests(path: string): boolean {
  return isTestPath(path) || path.endsWith(".rs");
}

/** A name can be made at run time, so its suite's name or its opening words will do. */
function namesIn(id: string): string[] {
  return id
    .split(/ [>›] |::|[/#.[(]/)
    .map((part) => part.trim().split(" ").slice(0, OPENING_WORDS).join(" "))
    .filter((name) => name.length >= SHORTEST_NAME);
}
