import { ecosystemOfFormat } from "../ecosystems/formats.js";
import { createResolver, importedUnitOf } from "../ecosystems/imports.js";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import { folderOf, nameOf, titleOf } from "../ecosystems/shared/file-names.js";
import { anyOf } from "../ecosystems/shared/patterns.js";
import { isTestPath } from "../ecosystems/test-path.js";
import type { Links, MappedFile, RepoMap } from "./map.js";

/** How many imports may lie between a test and a file that has no nearer one. */
const MAX_HOPS = 4;
const MAX_NAMESAKE_SEARCHES = 50;

const TEST_AFFIX = /^(?:test[_-]|Test(?=[A-Z]))|(?:[._-](?:tests?|spec|cy)|Tests?|TestCase|IT)$/g;
const TEST_SUPPORT =
  /(?:^|\/)(?:_*(?:fixtures?|mocks|snapshots)_*|testdata|support|helpers?|utils?|common)[/.]/;
const NEVER_A_TEST = anyOf(ECOSYSTEMS.flatMap(({ layout }) => layout.testSupport));

export function linksOf(map: RepoMap): Links {
  map.links ??= linkFiles(map.files);
  return map.links;
}

export function linkFiles(files: readonly MappedFile[]): Links {
  const resolve = createResolver(
    files.map(({ path, purpose, format, facts }) => ({
      path,
      format,
      isSource: purpose === "source",
      declared: facts,
    })),
  );
  const imports = new Map<string, string[]>();
  const importers = new Map<string, string[]>();
  const entryPoints = new Set<string>();

  for (const file of files) {
    const { path, purpose, format, facts } = file;
    if (!facts) continue;

    const found = new Set(facts.imports.map((name) => resolve(file, name)));
    const targets = [...found].filter((it): it is string => it !== undefined && it !== path);

    if (purpose === "config" && nameOf(path) === format) {
      for (const target of targets) if (nameOf(target) !== format) entryPoints.add(target);
      continue;
    }
    if (purpose === "source" && facts.main) entryPoints.add(path);

    imports.set(path, targets);
    for (const target of targets) add(importers, target, path);
  }

  const importersOf = (path: string): readonly string[] =>
    importers.get(importedUnitOf(path)) ?? [];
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
  const byFolder = new Map<string, string[]>();

  for (const test of tests) {
    if (importedUnitOf(test) !== test) add(byFolder, importedUnitOf(test), test);

    // `help.wrap.test.js` is about `help.wrap.js` or about `help.js`.
    const subject = subjectOf(test);
    for (const key of new Set([subject, subject.replace(/\..*/, "")])) add(bySubject, key, test);
  }

  /** Of several tests with the file's name, those whose folders are most like its own. */
  function namesakes(path: string): string[] {
    const fixed = ECOSYSTEMS.flatMap(({ layout }) => layout.fixedTestOf(path) ?? []);
    if (fixed.length > 0) return fixed.filter((test) => tests.has(test));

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

    const seen = new Set([importedUnitOf(path)]);
    let reached = [path];

    for (let hop = 0; hop < MAX_HOPS; hop++) {
      const users = [...new Set(reached.flatMap(importersOf))];
      const found = new Set([
        ...(hop < 2 ? reached.slice(0, MAX_NAMESAKE_SEARCHES).flatMap(namesakes) : []),
        ...reached.flatMap((each) => byFolder.get(importedUnitOf(each)) ?? []),
        ...users.filter((user) => tests.has(user)),
      ]);
      if (found.size > 0) return [...found];

      reached = users.filter(
        (user) => !seen.has(importedUnitOf(user)) && seen.add(importedUnitOf(user)),
      );
    }
    return [];
  };
}

function isRunnableTest({ path, purpose, format }: MappedFile): boolean {
  if (purpose !== "test" || !format || NEVER_A_TEST.test(path)) return false;
  if (isTestPath(nameOf(path))) return !/(?:^|\/)(?:_*fixtures?_*|testdata)\//.test(path);

  return ecosystemOfFormat(format)?.layout.testsAreFoundBy !== "name" && !TEST_SUPPORT.test(path);
}

/** What a test shares with the file that it is named after: the language and the bare name. */
export function subjectOf(path: string): string {
  const extension = path.slice(path.lastIndexOf(".") + 1);
  const kin = ECOSYSTEMS.find(({ layout }) =>
    layout.kindredExtensions.some((pattern) => pattern.test(extension)),
  );
  const language = kin?.name ?? `.${extension}`;
  return `${language} ${titleOf(path).replace(TEST_AFFIX, "").replace(/[_-]/g, "").toLowerCase()}`;
}

function add(groups: Map<string, string[]>, key: string, value: string): void {
  const group = groups.get(key);
  if (group) group.push(value);
  else groups.set(key, [value]);
}
