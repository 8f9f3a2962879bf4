import { isTestPath } from "../changes/test-path.js";
import type { MappedFile, RepoMap } from "./mapper.js";
import { createResolver } from "./resolve.js";
import { folderOf, nameOf, titleOf } from "./roles.js";

/** How many imports may lie between a test and a file that has no nearer one. */
const MAX_HOPS = 4;
const MAX_NAMESAKE_SEARCHES = 50;

const TEST_AFFIX = /^(?:test[_-]|Test(?=[A-Z]))|(?:[._-](?:tests?|spec|cy)|Tests?|TestCase|IT)$/g;
const TEST_SUPPORT =
  /(?:^|\/)(?:_*(?:fixtures?|mocks|snapshots)_*|testdata|support|helpers?|utils?|common)[/.]/;
const PYTHON_SUPPORT = /(?:^|\/)(?:conftest|__init__)\.py$/;

export interface Links {
  /** The files in the tree that a file imports. A Go package appears as its folder. */
  importsOf(path: string): readonly string[];
  importersOf(path: string): readonly string[];
  /** Nearest first: the file itself if it is a test, tests named after it, tests that import it. */
  testsOf(path: string): string[];
  entryPoints: ReadonlySet<string>;
}

export function linksOf(map: RepoMap): Links {
  map.links ??= linkFiles(map.files);
  return map.links;
}

export function linkFiles(files: readonly MappedFile[]): Links {
  const resolve = createResolver(files);
  const imports = new Map<string, string[]>();
  const importers = new Map<string, string[]>();
  const entryPoints = new Set<string>();

  for (const file of files) {
    const { path, role, format, facts } = file;
    if (!facts) continue;

    const found = new Set(facts.imports.map((name) => resolve(file, name)));
    const targets = [...found].filter((it): it is string => it !== undefined && it !== path);

    if (role === "config" && nameOf(path) === format) {
      for (const target of targets) if (nameOf(target) !== format) entryPoints.add(target);
      continue;
    }
    if (role === "source" && facts.main) entryPoints.add(path);

    imports.set(path, targets);
    for (const target of targets) add(importers, target, path);
  }

  const importersOf = (path: string): readonly string[] => importers.get(unitOf(path)) ?? [];
  return {
    importsOf: (path) => imports.get(path) ?? [],
    importersOf,
    testsOf: testFinder(files, importersOf),
    entryPoints,
  };
}

function testFinder(
  files: readonly MappedFile[],
  importersOf: Links["importersOf"],
): Links["testsOf"] {
  const tests = new Set(files.filter(isRunnableTest).map(({ path }) => path));
  const bySubject = new Map<string, string[]>();
  const byGoPackage = new Map<string, string[]>();

  for (const test of tests) {
    if (test.endsWith(".go")) add(byGoPackage, unitOf(test), test);

    // `help.wrap.test.js` is about `help.wrap.js` or about `help.js`.
    const subject = subjectOf(test);
    for (const key of new Set([subject, subject.replace(/\..*/, "")])) add(bySubject, key, test);
  }

  /** Of several tests with the file's name, those whose folders are most like its own. */
  function namesakes(path: string): string[] {
    const own = path.replace(/\.go$/, "_test.go");
    if (path.endsWith(".go")) return tests.has(own) ? [own] : [];

    const folders = new Set(folderOf(path).split("/"));
    const likeness = (test: string): number =>
      folderOf(test)
        .split("/")
        .reduce((sum, folder) => sum + (folders.has(folder) ? 1 : -0.01), 0);

    const named = bySubject.get(subjectOf(path)) ?? [];
    const best = named.reduce((most, test) => Math.max(most, likeness(test)), -1);
    return named.filter((test) => likeness(test) === best);
  }

  return (path) => {
    if (tests.has(path)) return [path];

    const seen = new Set([unitOf(path)]);
    let reached = [path];

    for (let hop = 0; hop < MAX_HOPS; hop++) {
      const users = [...new Set(reached.flatMap(importersOf))];
      const found = new Set([
        ...(hop < 2 ? reached.slice(0, MAX_NAMESAKE_SEARCHES).flatMap(namesakes) : []),
        ...reached.flatMap((each) => byGoPackage.get(unitOf(each)) ?? []),
        ...users.filter((user) => tests.has(user)),
      ]);
      if (found.size > 0) return [...found];

      reached = users.filter((user) => !seen.has(unitOf(user)) && seen.add(unitOf(user)));
    }
    return [];
  };
}

function isRunnableTest({ path, role, format }: MappedFile): boolean {
  if (role !== "test" || !format || PYTHON_SUPPORT.test(path)) return false;
  if (isTestPath(nameOf(path))) return !/(?:^|\/)(?:_*fixtures?_*|testdata)\//.test(path);

  // These languages' runners go by a file's name. The others take every file of a test folder.
  return !["python", "go", "java"].includes(format) && !TEST_SUPPORT.test(path);
}

/** What a test shares with the file that it is named after: the language and the bare name. */
export function subjectOf(path: string): string {
  const extension = path.slice(path.lastIndexOf(".") + 1);
  const language = /^(?:[cm]?[jt]sx?|vue|svelte)$/.test(extension) ? "js" : extension;
  return `${language} ${titleOf(path).replace(TEST_AFFIX, "").replace(/[_-]/g, "").toLowerCase()}`;
}

/** Go imports folders; the other languages import files. */
function unitOf(path: string): string {
  return path.endsWith(".go") ? folderOf(path) || "./" : path;
}

function add(groups: Map<string, string[]>, key: string, value: string): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
