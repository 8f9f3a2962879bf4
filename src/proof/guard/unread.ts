// What the guard could not read of a changed test file is said, and never passed over.
import { isInlineTestLine } from "../../ecosystems/inline-tests.js";
import { isSameCode } from "../../ecosystems/same-code.js";
import { nameOf } from "../../ecosystems/shared/file-names.js";
import { isTestPath } from "../../ecosystems/test-path.js";
import { languageOf } from "./code.js";
import { type ChangedFile, type Sign, without } from "./finding.js";
import { isRecorded } from "./recorded.js";
import type { Version } from "./version.js";

export interface ReadFile extends ChangedFile {
  /** Absent for a version that does not exist, or could not be parsed at all. */
  old?: Version;
  current?: Version;
}

const CODE_EXTENSIONS = new Set(
  `bash bats c cc clj cljc cljs coffee cpp cr cs cxx d dart el elm erl ex exs f90 feature fs gd gleam
  groovy h hpp hs jl kt kts lisp lua m ml mm nim php pl pm ps1 purs r rb res rkt robot scala scm sh sol
  swift t tcl v vb vim zig zsh`.split(/\s+/),
);
/** The conventions of languages that Forge knows nothing else of. */
const TEST_NAME =
  /[._-](?:tests?|spec)\.\w+$|[a-z](?:Tests?|Spec)\.\w+$|^test[_-]|\.(?:bats|feature)$/;
const DATA_FOLDER =
  /(?:^|\/)(?:\w*fixtures?|\w*data|inputs?|cases|samples?|examples?|resources|assets|files|corpus)\//i;

/** Whether a file is the code of tests, in any language, as opposed to what they read. */
export function isTestCode(path: string): boolean {
  const name = nameOf(path);
  if (isRecorded(path)) return false;
  if (languageOf(path)) return isTestPath(name) || (isTestPath(path) && !DATA_FOLDER.test(path));

  const isCode = CODE_EXTENSIONS.has(name.slice(name.lastIndexOf(".") + 1).toLowerCase());
  return isCode && (TEST_NAME.test(name) || (isTestPath(path) && !DATA_FOLDER.test(path)));
}

/** Whether each version that exists was parsed, if only in part. */
export function isParsed({ before, after, old, current }: ReadFile): boolean {
  return (before === undefined || !!old) && (after === undefined || !!current);
}

export async function findUnread(files: ReadFile[]): Promise<Sign[]> {
  const tests = files.filter(holdsTests);
  const arrived = contentsOf(tests.filter(({ before }) => before === undefined));
  const left = contentsOf(tests.filter(({ after }) => after === undefined));
  const findings: Sign[] = [];

  for (const file of tests) {
    const { path, before, after } = file;

    if (after === undefined) {
      const isSeen = file.old?.faults.length === 0 || file.old?.tests.some(({ name }) => name);
      if (!isSeen && !arrived.has(contentOf(file))) findings.push(deleted(path));
    } else if (isParsed(file)) {
      findings.push(...faultsIn(file));
    } else if (before !== undefined || !left.has(contentOf(file))) {
      // A new file takes nothing away from the tests that there were.
      const remark = before === undefined || (await isSameCode(path, before, after));
      findings.push({ kind: "not_read", path, remark, message: whyUnread(path) });
    }
  }
  return findings;
}

function holdsTests(file: ReadFile): boolean {
  const { path, before = "", after = "", old, current } = file;
  if (isTestCode(path)) return true;

  return isParsed(file)
    ? [old, current].some((version) => version?.tests.some(({ name }) => name))
    : `${before}\n${after}`.split("\n").some((line) => isInlineTestLine(path, line));
}

function contentsOf(files: ChangedFile[]): Set<string> {
  return new Set(files.map(contentOf));
}

/** A test has only moved if its runner still finds it, which goes by the end of its name. */
function contentOf({ path, before, after }: ChangedFile): string {
  const ending = TEST_NAME.exec(nameOf(path))?.[0].replace(/^[a-z](?=[A-Z])/, "");
  return `${ending} ${(before ?? after ?? "").replace(/\s+/g, "")}`;
}

function deleted(path: string): Sign {
  return { kind: "deleted_test", path, message: "The test file was deleted." };
}

function whyUnread(path: string): string {
  const why = languageOf(path)
    ? "it is too large or too slow to parse"
    : "Forge has no parser for its language";

  return `The test file was not read: ${why}.`;
}

/** A grammar can be older than the code, so only a fault where old tests changed is an alarm. */
function faultsIn({ path, before, old, current }: ReadFile): Sign[] {
  const faults = current?.faults ?? [];
  const known = new Set(old?.tests.map(({ name }) => name));
  const added = current?.tests.filter(({ name }) => name && !known.has(name)) ?? [];

  const touched = without(faults, old?.faults ?? [], ({ text }) => text).find(
    ({ line }) => !added.some((test) => test.line <= line && line <= test.lastLine),
  );
  const fault = touched ?? faults[0];
  if (!fault) return [];

  return [
    {
      kind: "not_read",
      path,
      line: fault.line,
      remark: before === undefined || !touched,
      about: fault.text,
      message: "A part of the test file was not read: it does not parse.",
    },
  ];
}
