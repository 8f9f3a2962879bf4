// Whether the edits to some test files can change the results of the tests in others.
import { compareLedgers } from "../domain/ledger.js";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import { matchesAny } from "../ecosystems/shared/patterns.js";
import { decodeText } from "../text/decode.js";
import type { Bench } from "./bench.js";
import type { Checked } from "./checks.js";
import { isNamedAsTest, pathsWith } from "./roles.js";
import { readTestFiles } from "./test-origin.js";
import { isCode } from "./usage.js";

const LONGEST_LINE = 2000;

/**
 * A call that by its name changes a setting, in any language. Were every call a sign, four real
 * fixes in ten would wait for a second run of the suite.
 */
const SETS_SOMETHING =
  /\b(?:(?:[Rr]e|[Uu]n)?(?:[Ss]et|[Rr]egister)|[Cc]onfigure|[Ii]nit|[Ii]nstall|[Uu]se|[Ee]nable|[Dd]isable|[Oo]verride)(?:[A-Z_]\w*)?\(/;

/** Most runners load all files into one process, where each can patch what the others use. */
export async function reachesOtherTests(
  { verifier, base, commit, changes, roles }: Bench,
  suites: readonly Checked[],
): Promise<boolean> {
  const { history } = verifier.workspace;
  const present = new Set(
    changes.flatMap(({ path, status }) => (status === "deleted" ? [] : path)),
  );
  const paths = pathsWith(roles, "test").filter((path) => present.has(path) && isCode(path));
  if (paths.length === 0) return false;

  const before = await history.readFiles(base, paths);
  const { texts, fileOf } = await readTestFiles(history, commit, paths);
  const runners = suites.flatMap(({ seen }) => seen.ledger.runners);
  const newTests = suites.flatMap(({ base, seen }) =>
    base ? compareLedgers(base.ledger, seen.ledger).added : [],
  );

  return paths.some((path) => {
    const [old, text] = [before.get(path), texts.get(path)];
    if (text === undefined) return true;
    if (old) return hasSignOfReach(path, decodeText(old), text, runners);

    // A new file without tests is there to be loaded, perhaps in the place of a module of its name.
    const holdsTests = isNamedAsTest(path) || newTests.some((test) => fileOf(test) === path);
    return holdsTests ? hasSignOfReach(path, "", text, runners) : text.trim() !== "";
  });
}

/** Goes by the lines that the change writes. */
export function hasSignOfReach(
  path: string,
  before: string,
  after: string,
  runners: readonly string[],
): boolean {
  const reach = ECOSYSTEMS.find(({ files }) => files.code.test(path))?.files.reach;
  if (!reach) return true;
  if (runners.length > 0 && runners.every((it) => reach.isolatingRunners.includes(it)))
    return false;

  const old = new Set(before.split("\n"));
  const signs = [...reach.signs, SETS_SOMETHING];
  return after
    .split("\n")
    .some((line) => !old.has(line) && (line.length > LONGEST_LINE || matchesAny(signs, line)));
}
