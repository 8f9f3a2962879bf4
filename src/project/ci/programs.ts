// What a call means when no ecosystem knows its program.
import { posix } from "node:path";
import type { Reason } from "../../domain/ci-step.js";
import { left, PREPARATION, type Reading } from "../../ecosystems/shared/ci.js";
import { quote } from "../../ecosystems/shared/package.js";
import type { Tree } from "../../ecosystems/shared/tree.js";
import { isTargetRunner, readTarget } from "./targets.js";

const PUBLISHES =
  /(?<![a-z])(?:deploy|publish|release|upload|push|notify)(?:s|ing|ment)?(?![a-z])/i;
const NEEDS_MORE =
  /(?<![a-z])(?:e2e|integration|browsers?|playwright|cypress|docker|download|fetch|install|bootstrap|audit|codecov|coveralls)(?![a-z])/i;
const NO_CHECK =
  /(?<![a-z])(?:bench(?:marks?)?|perf(?:ormance)?|fuzz|serve|start|watch|dev|clean|fix|update|bump|setup|docs?|site|version)(?![a-z])/i;
const BUILDS =
  /(?<![a-z])(?:build|compile|bundle|generate|gen|codegen|pack|migrate|seed|report)(?![a-z])/i;
const GENERATES = /(?<![a-z])(?:build|compile|bundle|generate|gen|codegen)(?![a-z])/i;
const CHECKS = /(?<![a-z])(?:check|lint|verify|validate)(?![a-z])/i;

/** In the names of tests. */
const REACHES_OUT =
  /(?<![a-z])(?:network|online|internet|remote|live|external|db|database|gpu|cuda)(?![a-z])/i;

/** In a script's source. */
const CALLS_OUT =
  /\bfetch\b|["'](?:node:)?(?:https?|child_process)["']|\b(?:axios|undici|octokit|urllib|requests|httpx|subprocess|LWP)\b/;

/** A module of Python's beyond the usual ones, which CI may have installed by its name. */
const IMPORTS_MORE =
  /^(?:import|from) (?!(?:__future__|argparse|ast|collections|csv|dataclasses|datetime|enum|functools|glob|io|itertools|json|math|os|pathlib|re|shutil|string|sys|textwrap|typing)\b)/m;

/** Programs of packages that make or remove files, and need nothing else. */
const MAKES_FILES =
  /^(?:babel|swc|esbuild|rollup|tsup|tsdown|unbuild|webpack|vite|peggy|pegjs|jison|nearleyc|coffee|sass|rimraf|del|mkdirp|shx|cpy|cpx|copyfiles)$/;

const NETWORK = /^(?:curl|wget|docker|docker-compose|podman|ssh|scp|rsync|gh|aws|gcloud|kubectl)$/;
const SYSTEM = /^(?:sudo|apt|apt-get|brew|choco|apk|dnf|nvm)$/;
const INTERPRETER = /^(?:bash|sh|node|python3?|perl)$/;

/** They succeed or fail by what they find. */
const ASSERTS = /^(?:test|\[\[?|grep|diff|cmp|git (?:--no-pager )?(?:diff|grep)\S*)(?: |$)/;
const GIT_WITH_NETWORK = /^git (?:clone|fetch|pull|submodule)\b/;
const UTILITIES = new Set(
  (
    ": . ar awk basename c++ cat cc cd chmod command cp cut date dirname echo exit export false " +
    "find g++ gcc git head ln local ls mkdir mktemp mv printf pwd read return rm sed set shift " +
    "sleep sort source tail tee touch tr trap true uname uniq unset wc which"
  ).split(" "),
);

/** One of the system's small programs, which alone says nothing of the project. */
export type Utility = { kind: "utility"; asserts: boolean };

export function publishes(name: string): boolean {
  return PUBLISHES.test(name);
}

export function isCheckName(name: string): boolean {
  return CHECKS.test(name) || /(?<![a-z])test(?![a-z])/i.test(name);
}

/** Why a script or a target of this name is not run. */
export function objectionTo(name: string): Reason | undefined {
  if (publishes(name)) return "publishes";
  if (NEEDS_MORE.test(name)) return "network";
  if (BUILDS.test(name) && !isCheckName(name)) return "no_check";
  return NO_CHECK.test(name) && !CHECKS.test(name) ? "no_check" : undefined;
}

/** Whether a script or a target of this name makes code, and has no other objection to it. */
export function generates(name: string): boolean {
  return GENERATES.test(name) && objectionTo(name) === "no_check" && !NO_CHECK.test(name);
}

export function makesFiles(program: string): boolean {
  return MAKES_FILES.test(program);
}

/** Why the tests that these folders or marks select are not run. */
export function objectionToTests(names: string): Reason | undefined {
  if (NEEDS_MORE.test(names) || REACHES_OUT.test(names)) return "network";
  return NO_CHECK.test(names) ? "options" : undefined;
}

export function utilityOf(words: readonly string[]): Utility | undefined {
  const [program = "", ...args] = words;
  if (ASSERTS.test(words.join(" "))) return { kind: "utility", asserts: true };

  const onlyPrints =
    /^--?version$/.test(args.join(" ")) ||
    /^(?:node -(?:v$|pe? )|python3? -V)/.test(words.join(" "));
  return UTILITIES.has(program) || onlyPrints ? { kind: "utility", asserts: false } : undefined;
}

export async function readProgram(
  tree: Tree,
  dir: string,
  words: readonly string[],
): Promise<Reading | Utility | undefined> {
  const [program = "", ...args] = words;
  const line = words.join(" ");

  if (isTargetRunner(program)) return readTarget(tree, dir, program, args);
  if (program === "pre-commit" || program === "prek" || SYSTEM.test(program)) return PREPARATION;
  if (/^git (?:push|tag|commit)\b/.test(line)) return left("publishes");
  if (NETWORK.test(program) || GIT_WITH_NETWORK.test(line)) return left("network");

  const utility = utilityOf(words);
  if (utility) return utility;

  const isInterpreted = INTERPRETER.test(program);
  if (isInterpreted && !args.includes("-m")) return readScript(tree, dir, words, args);
  if (/^[\w.-]+\//.test(program) && !program.startsWith("../"))
    return readScript(tree, dir, words, [program]);

  return words.slice(0, 3).some((it) => !it.startsWith("-") && publishes(it))
    ? left("publishes")
    : undefined;
}

/** A shell script is looked into. Of another, only the name is known. */
async function readScript(
  tree: Tree,
  dir: string,
  words: readonly string[],
  candidates: readonly string[],
): Promise<Reading> {
  const path = candidates.find((it) => tree.has(dir, it));
  const suite = words.map((it) => posix.normalize(it)).join(" ");
  const script = path ? await tree.text(dir, path) : "";

  if (path && (/\.(?:ba)?sh$/.test(path) || /^#!.*\b(?:ba)?sh\b/.test(script))) {
    const name = [posix.basename(path), ...words.slice(words.indexOf(path) + 1)].join(" ");
    return { kind: "wrapper", name, script, command: words.map(quote).join(" ") };
  }
  if (/^(?:ba)?sh$/.test(words[0] ?? "") && words[1] === "-c") {
    return { kind: "wrapper", name: "sh -c", script: words[2] ?? "" };
  }

  const objection = objectionTo(words.slice(0, 3).join(" "));
  const mayNeedMore =
    !path || CALLS_OUT.test(script) || (path.endsWith(".py") && IMPORTS_MORE.test(script));
  if (objection === "no_check" && path && generates(path) && !mayNeedMore)
    return { kind: "check", suite, generates: true };
  if (objection) return left(objection);

  // Only the steps before it could have made a program that the repository does not hold.
  const isBuilt = !path && !INTERPRETER.test(words[0] ?? "");
  return { kind: "check", suite, mayNeedMore, ...(isBuilt && { dependent: true }) };
}
