// From a script to what it comes down to, through the scripts and targets that it calls.
import { posix } from "node:path";
import type { Reason } from "../../domain/ci-step.js";
import { ECOSYSTEMS } from "../../ecosystems/index.js";
import {
  type CheckReading,
  left,
  type Reading,
  TESTS,
  type WrapperReading,
} from "../../ecosystems/shared/ci.js";
import { isWithin, type Package } from "../../ecosystems/shared/package.js";
import { matchesAny } from "../../ecosystems/shared/patterns.js";
import {
  asArgument,
  type Call,
  type Statement,
  statementsOf,
} from "../../ecosystems/shared/shell.js";
import { isAside, type Tree } from "../../ecosystems/shared/tree.js";
import {
  generates,
  isCheckName,
  makesFiles,
  objectionTo,
  objectionToTests,
  readProgram,
  type Utility,
  utilityOf,
} from "./programs.js";

const DEEPEST = 8;
const MOST_CALLS = 5000;
const OF_THE_RUNNER = /\$\{?(?:GITHUB|RUNNER)_/;

const WRITES = /(?:^|[\s;&|])(?:cp|mv|ln|sed -i) |[^\d>]>+ *(?!\/dev\/)[\w.$]/;
const OUTSIDE = /[\s>"](?:~|\$\{?HOME|\/(?!dev\/|tmp\b)\w)/;

const LEFT_ASIDE = ECOSYSTEMS.flatMap(({ dependencies }) =>
  dependencies.hasManifestsAside ? [] : dependencies.manifests,
);

/** A command, and where it runs. */
export interface Runnable {
  dir: string;
  command: string;
  /** `NAME=value` words that it needs. */
  variables: string[];
}

export interface Check
  extends Pick<
    CheckReading,
    "unsafeAsWritten" | "dependent" | "extras" | "isAddition" | "mayNeedMore" | "dryRun"
  > {
  kind: "check";
  text: string;
  /** With the package or the folder that it belongs to. */
  suite: string;
  isTest?: boolean;
  /** It only looks at files, as `diff` does. */
  asserts?: boolean;
  run: Runnable;
  install: string[];
}

interface Parts {
  text: string;
  items: Item[];
  /** How to run it, if it makes files that a check may read. */
  makes?: Runnable;
  mayNeedMore?: boolean;
}

export type Item =
  | Check
  | { kind: "left"; text: string; reason: Reason }
  | { kind: "preparation"; isBuild?: boolean }
  | { kind: "utility" }
  /** `whole` runs them all. Where they are `inseparable`, nothing else can. */
  | (Parts & { kind: "group"; whole?: Runnable; inseparable?: boolean })
  /** Not to be run. Its items tell whether Forge runs the same suites anyway. */
  | (Parts & { kind: "barred"; reason: Reason });

export interface Scope {
  tree: Tree;
  packages: readonly Package[];
  dir: string;
  variables: string[];
  /** The variables whose values only CI has, and why. */
  unknown: ReadonlyMap<string, Reason>;
  /** The wrappers that lead here. */
  callers: readonly string[];
  launcher?: string;
  install: string[];
  /** Shared by all scopes, since targets can call each other in very many ways. */
  spent: { calls: number };
}

export function scopeOf(tree: Tree, packages: readonly Package[]): Scope {
  const empty = { variables: [], unknown: new Map(), callers: [], install: [] };
  return { tree, packages, dir: ".", ...empty, spent: { calls: 0 } };
}

export function leavesOf(items: readonly Item[]): Item[] {
  return items.flatMap((item) => ("items" in item ? leavesOf(item.items) : [item]));
}

export async function resolveScript(script: string, outer: Scope): Promise<Item[]> {
  const items: Item[] = [];
  let scope = outer;

  for (const statement of statementsOf(script)) {
    const [program, ...args] = statement.calls[0]?.words ?? [];

    if (statement.plain && program === "cd") {
      scope = { ...scope, dir: args[0] === "-" ? outer.dir : folderAt(scope.dir, args[0] ?? "/") };
    } else if (statement.plain && program === "export") {
      scope = { ...scope, variables: [...scope.variables, ...args] };
    } else {
      items.push(await resolveStatement(statement, scope));
    }
  }
  return items;
}

function folderAt(dir: string, path: string): string {
  return /^[/~]/.test(path) ? path : posix.join(dir, path).replace(/\/$/, "");
}

async function resolveStatement({ text, calls, plain }: Statement, scope: Scope): Promise<Item> {
  const [only] = calls;
  if (plain && only) return resolveCall(only, text, scope);

  const functions = [...text.matchAll(/(\w+) ?\(\)/g)].map(([, name]) => name);
  const canFail = /\b(?:exit|return) +[^0\s]|^\s*false\b/m.test(text);
  const items: Item[] = [];
  for (const call of calls.filter(({ words }) => !functions.includes(words[0]))) {
    const isIdle = call.isCondition && !canFail && utilityOf(call.words);
    items.push(isIdle ? { kind: "utility" } : await resolveCall(call, text, scope));
  }

  const reason = unknownIn(text, scope);
  const passesValuesOn = /GITHUB_(?:ENV|OUTPUT|PATH|STEP_SUMMARY)/.test(text);
  if (passesValuesOn) return { kind: "preparation" };

  // A part of a package's script would not find the package's programs.
  const { dir, variables, launcher } = scope;
  const whole = launcher ? undefined : { dir, command: text, variables };
  const group: Item = { kind: "group", text, items, whole, inseparable: true };
  return reason ? forbid(group, reason) : group;
}

function unknownIn(text: string, { unknown }: Scope): Reason | undefined {
  const names = [...text.matchAll(/\$\{?(\w+)/g)].map(([, name = ""]) => name);
  const reason = names.map((name) => unknown.get(name)).find(Boolean);
  return reason ?? (OF_THE_RUNNER.test(text) ? "expression" : undefined);
}

export function forbid(item: Item, reason: Reason): Item {
  if (!("text" in item)) return item;
  return { kind: "barred", text: item.text, items: [item], reason };
}

/** Alone it is no check. */
function generator(item: Check | (Item & Parts), makes: Runnable): Item {
  return { kind: "barred", text: item.text, items: [item], reason: "no_check", makes };
}

async function resolveCall(call: Call, text: string, outer: Scope): Promise<Item> {
  if (++outer.spent.calls > MOST_CALLS) return { kind: "left", text, reason: "no_check" };

  const scope = { ...outer, variables: [...outer.variables, ...call.variables] };
  const { dir, variables, launcher } = scope;
  const written = call.words.map(asArgument).join(" ");
  const { reading, place = dir } = await read(call.words, scope);

  function check({ suite, command = written, install = [], ...rest }: CheckReading): Check {
    const run = { dir, command, variables };
    return {
      ...rest,
      text,
      suite: `${place}: ${suite}`,
      isTest: suite.startsWith(TESTS),
      run,
      install: [...scope.install, ...install],
    };
  }

  switch (reading.kind) {
    case "check": {
      const item = check(reading);
      if (reading.generates) return generator(item, item.run);

      const objection = reading.isAddition && objectionToTests(reading.extras ?? "");
      return objection ? forbid(item, objection) : item;
    }
    case "utility":
      return reading.asserts
        ? { ...check({ kind: "check", suite: text }), asserts: true }
        : { kind: "utility" };
    case "wrapper":
      return resolveWrapper(reading, text, scope);
    case "preparation":
      return reading;
    case "left":
      // In a package's own script, a program that nobody knows is one of its dependencies.
      return launcher && (reading.reason === "program" || reading.reason === "unknown")
        ? check({
            kind: "check",
            suite: written,
            command: `${launcher} ${written}`,
            mayNeedMore: !makesFiles(call.words[0] ?? ""),
          })
        : { ...reading, text };
  }
}

async function read(
  words: string[],
  { tree, packages, dir }: Scope,
): Promise<{ reading: Reading | Utility; place?: string }> {
  const exists = dir === "." || tree.paths.some((path) => isWithin(dir, path));
  if (!exists) {
    const utility = utilityOf(words);
    return { reading: utility && !utility.asserts ? utility : left("elsewhere") };
  }
  if (isOwnProject(tree, packages, dir)) return { reading: left("network") };

  const owners = packages.filter((it) => isWithin(it.dir, dir));
  for (const owner of owners.toSorted((a, b) => b.dir.length - a.dir.length)) {
    const reading = owner.ci.read(words, posix.relative(owner.dir, dir) || ".");
    if (reading) return { reading, place: `${owner.ecosystem} ${owner.dir}` };
  }
  return { reading: (await readProgram(tree, dir, words)) ?? left("program") };
}

/** A folder among the tests or examples with a manifest of its own, which set-up does not install. */
function isOwnProject(tree: Tree, packages: readonly Package[], dir: string): boolean {
  if (!isAside(`${dir}/`) || packages.some((it) => it.dir === dir)) return false;

  return tree.paths.some((path) => posix.dirname(path) === dir && matchesAny(LEFT_ASIDE, path));
}

export function writesFiles(script: string): boolean {
  return WRITES.test(script) && !OUTSIDE.test(script);
}

export function hasOnlyUtilities(items: readonly Item[]): boolean {
  return leavesOf(items).every(({ kind }) => kind === "utility");
}

async function resolveWrapper(wrapper: WrapperReading, text: string, scope: Scope): Promise<Item> {
  const { name, script, command, launcher, install = [] } = wrapper;
  const { dir, variables, callers } = scope;
  const key = `${dir} ${script}`;
  if (callers.includes(key) || callers.length > DEEPEST) return { kind: "utility" };

  const items = await resolveScript(script, {
    ...scope,
    launcher,
    callers: [...callers, key],
    install: [...scope.install, ...install],
  });
  const whole = command ? { dir, command, variables } : undefined;

  // Such as a target that does all its checking with awk.
  if (whole && callers.length === 0 && isCheckName(name) && hasOnlyUtilities(items)) {
    items.push({ kind: "check", text, suite: key, run: whole, install: [] });
  }

  const inseparable =
    !!whole && items.length === 1 && items.every((it) => it.kind === "group" && it.inseparable);
  const group: Item = { kind: "group", text, items, whole, inseparable };
  if (whole && generates(name)) return generator(group, whole);

  const objection = objectionTo(name) ?? wrapper.barred;
  if (objection) return forbid(group, objection);

  // Such as a target that copies a file into place, under any name.
  return writesFiles(script) && hasOnlyUtilities(items) ? { ...group, makes: whole } : group;
}
