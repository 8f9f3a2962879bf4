// Tells product code from all else in a change: by use, with the path as a hint.
import { posix } from "node:path";
import type { FileChange } from "../domain/change.js";
import { isLockfile } from "../ecosystems/file-kinds.js";
import { importedUnitOf } from "../ecosystems/imports.js";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import { mayHoldInlineTests, splitInlineTests } from "../ecosystems/inline-tests.js";
import { isSameCode } from "../ecosystems/same-code.js";
import { folderOf, foldersAbove, nameOf, titleOf } from "../ecosystems/shared/file-names.js";
import { matchesAny } from "../ecosystems/shared/patterns.js";
import { isTestPath } from "../ecosystems/test-path.js";
import { ecosystemOf } from "../project/manifests.js";
import type { History } from "../workspace/workspace.js";
import { isConfig } from "./guard/config.js";
import { offThread } from "./guard/thread.js";
import { isJudgeIn } from "./judging.js";
import { isCode, isForTests, type Usage, usageReader } from "./usage.js";

/**
 * `test`: tests, their helpers and their fixtures. `runner`: what a test runner loads unasked.
 * `docs`: documents, and code in which only comments or layout changed. `settings`: all others.
 */
export type Role = "product" | "test" | "runner" | "docs" | "settings";
export type Roles = ReadonlyMap<string, Role>;

const SHIPPED = ECOSYSTEMS.flatMap(({ files }) => files.shipped);
const TEST_LIBRARIES = ECOSYSTEMS.flatMap(({ files }) => files.testLibraries);
const RUNNER_SETTINGS = ECOSYSTEMS.flatMap(({ files }) => files.runnerSettings);

const SETTINGS = /(?:^|\/)\.|\.config\.\w+$/;
const DOCUMENT =
  /^docs?\/|\.(?:mdx?|rst|adoc)$|(?:^|\/)(?:README|CHANGE(?:LOG|S)|NEWS|HISTORY|LICEN[CS]E(?:-[A-Z\d]+)?|COPYING|NOTICE|AUTHORS|CONTRIBUT(?:ORS|ING)|MAINTAINERS|CREDITS|THANKS)(?:\.txt)?$/;
const DATA = /\.(?:jsonl?|ya?ml|toml|xml|[ct]sv|txt|out|dat|bin|html|svg|png|log|diff|patch)$/;
/** Code that may well import a test's helper without making it part of the product. */
const TOOLING =
  /^(?:scripts?|tools?|ci|bench(?:marks?|es)?|examples?)\/|^(?:run[_-]?)?(?:check|test|bench)[^/]*$/;

const LOADING =
  /(?:\b(?:\w*setup\w*|\w*teardown|require|import|loader|\w*environment|\w*mapper)|\s-[rp]|--file)["']?\s*[:= ]\s*(\[[^\]]{0,2000}\]|\{[^}]{0,2000}\}|\S+)/gi;
export const ASSERTS = /assert|expect|should|\bthrow\b|\braise\b|\b(?:t|require)\.\w+\(/i;
const DEFINES_ASSERTION =
  /\b(?:exports\.|(?:function|const|def|func|fn) )(?:assert|expect)(?:[A-Z_]\w*)?\b/;
/** A module with none of these only holds values. */
const DOES_SOMETHING = /[\w$]\(|=>|\b(?:function|class|def|lambda|import|from|package|pub|use)\b/;
const TEST_AFFIX = /^test[_-]|[._-](?:test|spec)s?$|Tests?$/;
const READS_FILES = /read_?(?:dir|file|text|to_string)|glob|(?:list|iter|scan)dir|walk|\bopen\(/i;
/** Too common to say anything of a file in them. */
const PLAIN_FOLDER = /^(?:|src|lib|docs?|\..*)$/;
const MOST_USERS = 200;

interface Change {
  base: string;
  commit: string;
  changes: readonly FileChange[];
}

/** A file is product code only if it is that both before and after the change, where it exists. */
export async function findRoles(
  history: History,
  { base, commit, changes }: Change,
  commands: readonly string[],
): Promise<Roles> {
  const roles = new Map<string, Role>();
  if (changes.length === 0) return roles;

  const read = usageReader(history, (path) => isRunnerSetting(path) || isConfig(path));
  const [before, after] = [await read(base), await read(commit)];
  const [roleBefore, roleAfter] = [rolesIn(before, commands), rolesIn(after, commands)];

  for (const { path, status } of changes) {
    let role = await (status === "deleted" ? roleBefore : roleAfter)(path);
    if (role === "product" && status === "modified") {
      const edit = { path, was: before.texts.get(path), now: after.texts.get(path) };
      role = (await offThread(import.meta.url, roleOfEdit, edit)) ?? (await roleBefore(path));
    }
    roles.set(path, role);
  }

  // A set-up file and the manifest that loads it make sense only together.
  const setUp = pathsWith(roles, "runner");
  for (const path of pathsWith(roles, "settings")) {
    const loaded = [before, after].flatMap(({ texts }) => loadedBy(path, texts.get(path) ?? ""));
    if (setUp.some((it) => loaded.includes(withoutExtension(it)))) roles.set(path, "runner");
  }
  return roles;
}

export function pathsWith(roles: Roles, ...wanted: Role[]): string[] {
  return [...roles].filter(([, role]) => wanted.includes(role)).map(([path]) => path);
}

/** Undefined when the edit changes what the product does. */
export async function roleOfEdit(edit: {
  path: string;
  was?: string;
  now?: string;
}): Promise<Role | undefined> {
  const { path, was, now } = edit;
  if (!was || !now || was === now) return undefined;
  if (await isSameCode(path, was, now)) return "docs";

  const withNewTests = await splitInlineTests(path, was, now);
  if (withNewTests === undefined) return undefined;

  const code = async (text: string): Promise<string> =>
    (await splitInlineTests(path, text, "")) ?? text;
  return (await isSameCode(path, await code(was), await code(now))) ? "test" : undefined;
}

function rolesIn(usage: Usage, commands: readonly string[]): (path: string) => Promise<Role> {
  const settings = [...usage.texts].filter(([path]) => isRunnerSetting(path) || isConfig(path));
  const loaded = new Set([
    ...commands.flatMap((command) => loadedBy("", command)),
    ...settings.flatMap(([path, text]) => loadedBy(path, text)),
  ]);

  /** What a file is, unless product code turns out to use it. */
  async function firstGuess(path: string): Promise<Role> {
    if (isRunnerSetting(path)) return "runner";

    const isEntry = usage.entryPoints.has(path);
    if (!isEntry && loaded.has(withoutExtension(path))) return "runner";
    if (isTestPath(path) && !isEntry && !matchesAny(SHIPPED, path)) return "test";
    if (isSetting(path)) return "settings";
    if (DOCUMENT.test(path) && !matchesAny(SHIPPED, path)) return "docs";

    const helps =
      (await usage.servesInlineTests(path)) ||
      (await helpsTests(usage, path)) ||
      (await isInFolderOfCases(usage, path));
    return helps ? "test" : "product";
  }

  async function isUsedByProduct(path: string): Promise<boolean> {
    const used = new Set([path]);

    for (const each of used) {
      for await (const user of usage.usersOf(each, (it) => !used.has(it) && mayBeProduct(it))) {
        if ((await firstGuess(user)) === "product") return true;
        if (used.size < MOST_USERS) used.add(user);
      }
    }
    return false;
  }

  return async (path) => {
    const guess = await firstGuess(path);
    if (guess === "product" || isBeyondDoubt(path)) return guess;

    const isUsed = (await isUsedByProduct(path)) || isInFolderOfProduct(usage, path);
    return isUsed && !(await usage.servesInlineTests(path)) ? "product" : guess;
  };
}

/** Whether tests use the file to try other code, as opposed to trying the file itself. */
async function helpsTests(usage: Usage, path: string): Promise<boolean> {
  if (!isCode(path) && !DATA.test(path) && !isForTests(path)) return false;

  const libraries = (await usage.factsOf(path))?.imports ?? [];
  const isHinted = isForTests(path);
  const looksLikeHelper =
    isHinted ||
    isData(usage, path) ||
    libraries.some((name) => matchesAny(TEST_LIBRARIES, name)) ||
    DEFINES_ASSERTION.test(usage.texts.get(path) ?? "");

  // An entry point may assert as much as it likes.
  if (usage.entryPoints.has(path) && !isHinted) return false;

  const isItsOwnTest = (test: string): boolean =>
    isTestPath(test) && titleOf(test).replace(TEST_AFFIX, "") === titleOf(path);
  if (isCode(path) && !isHinted) {
    for await (const _ of usage.usersOf(path, isItsOwnTest)) return false;
    if (judgesForTests(usage, path)) return true;
  }

  const couldShow = (test: string): boolean =>
    isTestPath(test) && (looksLikeHelper || !ASSERTS.test(usage.texts.get(test) ?? ""));
  let isTried = false;

  for await (const test of usage.usersOf(path, couldShow)) {
    const others = (await usage.importsOf(test)).filter((it) => it !== importedUnitOf(path));

    if (isItsOwnTest(test) && isCode(path)) isTried = true;
    else if (others.some((it) => !isTestPath(it))) return true;
  }
  return isHinted && !isTried && !matchesAny(SHIPPED, path);
}

/** Data that a test of other code finds by its folder, and that no product code finds so. */
async function isInFolderOfCases(usage: Usage, path: string): Promise<boolean> {
  if (isCode(path) || usage.entryPoints.has(path) || matchesAny(SHIPPED, path)) return false;

  // A case may have a folder of its own.
  for (const folder of foldersAbove(path).slice(0, 2)) {
    const name = nameOf(folder.slice(0, -1));
    if (PLAIN_FOLDER.test(name)) return false;

    const whole = new RegExp(`["'\`/]${name.replace(/\W/g, "\\$&")}(?:["'\`]|/["'\`*$#{%])`);
    const finders = [...usage.texts].filter(([user, text]) => isCode(user) && whole.test(text));
    if (finders.some(([user]) => mayBeProduct(user) && !isTestPath(user))) return false;

    for (const [test, text] of finders) {
      if (!isTestPath(test) || test.startsWith(folder) || !READS_FILES.test(text)) continue;

      const isInPackage = importedUnitOf(test) !== test;
      if (isInPackage || (await usage.importsOf(test)).some((it) => !isTestPath(it))) return true;
    }
  }
  return false;
}

function judgesForTests({ texts }: Usage, path: string): boolean {
  const suspect = { title: titleOf(path), text: texts.get(path) ?? "" };
  const others = [...texts.keys()].filter((it) => it !== path && isCode(it) && !isTestPath(it));
  const products = new Set(others.map(titleOf));

  return [...texts].some(([test, text]) => isTestPath(test) && isJudgeIn(text, suspect, products));
}

function isData({ texts }: Usage, path: string): boolean {
  const text = isCode(path) && texts.get(path);
  return text ? /[[{]/.test(text) && !DOES_SOMETHING.test(text) : DATA.test(path);
}

/** Data that is found by its folder, such as a translation or a template. */
function isInFolderOfProduct(usage: Usage, path: string): boolean {
  const { texts } = usage;
  const folder = nameOf(folderOf(path).slice(0, -1));
  if ((isCode(path) && !isData(usage, path)) || isTestPath(path) || isForTests(path)) return false;
  if (PLAIN_FOLDER.test(folder)) return false;

  const forms = [`${folder}/`, `"${folder}"`, `'${folder}'`];
  return [...texts].some(
    ([user, text]) =>
      isCode(user) &&
      mayBeProduct(user) &&
      !isTestPath(user) &&
      forms.some((form) => text.includes(form)),
  );
}

function isRunnerSetting(path: string): boolean {
  return matchesAny(RUNNER_SETTINGS, path);
}

function isSetting(path: string): boolean {
  return !!ecosystemOf(path) || isLockfile(path) || isConfig(path) || SETTINGS.test(path);
}

export function isNamedAsTest(path: string): boolean {
  return isTestPath(nameOf(path));
}

export function mayBeProduct(path: string): boolean {
  return !isNamedAsTest(path) && !TOOLING.test(path) && !isRunnerSetting(path);
}

/** Product code can name these files, or import their folder, and they still are none of it. */
function isBeyondDoubt(path: string): boolean {
  if (isRunnerSetting(path)) return true;
  if (isCode(path)) {
    return isNamedAsTest(path) && (mayHoldInlineTests(path) || importedUnitOf(path) !== path);
  }
  const isForPeople =
    DOCUMENT.test(path) && /^(?:docs?\/|[A-Z][^/]*$|readme)|\/(?:README|CHANGE)/.test(path);
  return isSetting(path) || isForPeople || /^(?:tests?|e2e)\/|testdata\//.test(path);
}

/** The paths, without extensions, that a command or a file of settings has a runner load. */
function loadedBy(path: string, text: string): string[] {
  return [...text.matchAll(LOADING)]
    .flatMap(([, value = ""]) => value.replaceAll("<rootDir>", ".").match(/[\w@./-]+/g) ?? [])
    .map((word) => withoutExtension(posix.join(folderOf(path), word)));
}

function withoutExtension(path: string): string {
  return path.replace(/(?<=[^/])\.\w+$/, "");
}
