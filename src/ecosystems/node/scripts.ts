import { isCovered } from "../shared/ci.js";
import { pathArguments, when } from "../shared/package.js";
import { statementsOf } from "../shared/shell.js";
import type { Manifest } from "./manifest.js";
import { callsAtHome, reachedBy, scriptCall, withHooks } from "./script-calls.js";
import { suiteOf, withoutLauncher } from "./suites.js";

type Scripts = Manifest["scripts"];

/** The first usable script of each row is a check. */
const CHECK_SCRIPTS = [
  [
    "typecheck",
    "type-check",
    "check-types",
    "check:types",
    "check:type",
    "types:check",
    "test:types",
  ],
  ["lint", "check:lint", "lint:check"],
  ["test", "test:ci", "test:unit", "test:run"],
];

const CHECK_NAME = /^(?:test|lint|check|type-?check)(?:[:-][\w:-]+)?$/;

/** A script that only passes the work on to the members of a workspace. */
export const FANS_OUT =
  /--workspaces|\s-ws\b|pnpm (?:run )?(?:-r|--recursive)|yarn workspaces|\b(?:turbo|lerna) run/;

/** Never ends, rewrites files, or is the placeholder from `npm init`. */
const NOT_A_CHECK =
  /--watch(?:All)?(?![=\w-])|--(?:fix|write)(?![\w-])|\bnodemon\b|\bvitest (?:watch|dev)\b|\btsc -w\b|no test specified/;
const ONLY_INSTALLS_HOOKS = /husky|lefthook|simple-git-hooks|core\.hooksPath/;

const TEST_FILE = /\.[cm]?[jt]sx?$/;
const NOT_A_TEST =
  /(?:^|\/)_*(?:fixtures?|helpers?|support|mocks|snapshots)_*\/|tap-snapshots\/|[.-]d\.[cm]?ts$/;

/** The options of a script that decide how test files load, and not which of them run. */
const LOADING_OPTION =
  / (?:--(?:require|import|loader|config|ui|project)[ =][\w@./-]+|-[rc] [\w@./-]+|--experimental-(?!test-coverage)[\w-]+)/g;

const RUNNERS = [
  { called: /\bvitest\b/, run: "npx vitest run --reporter=verbose --coverage.enabled=false" },
  { called: /\bjest\b/, run: "npx jest --verbose --coverage=false --runTestsByPath" },
  { called: /\bmocha\b/, run: "npx mocha --reporter spec" },
  { called: /(?:^| )tap(?: |$)/, run: "npx tap --reporter=tap" },
  { called: /(?:^| )ava(?: |$)/, run: "npx ava --tap" },
  { called: /\btsx .*--test\b/, run: "npx tsx --test --test-reporter=tap" },
  { called: /\bnode .*--test\b/, run: "node --test --test-reporter=tap" },
];

export function runScript(client: string, name: string): string {
  // `bun test` is a runner of its own.
  return name === "test" && client !== "bun" ? `${client} test` : `${client} run ${name}`;
}

export function isUsable(name: string, scripts: Scripts): boolean {
  const bodies = [...reachedBy(name, scripts)].map((it) => scripts[it] ?? "");
  return !!scripts[name] && !bodies.some((body) => NOT_A_CHECK.test(body));
}

/** What `prepare` built during set-up is stale once the agent has edited the source. */
export function buildScript(scripts: Scripts): string | undefined {
  const rebuild = when(!ONLY_INSTALLS_HOOKS.test(scripts.prepare ?? ""), "prepare");
  return ["build", ...rebuild].find((name) => isUsable(name, scripts));
}

/** So is what `postinstall` generated. Any other work of that script may need network. */
export function generatingScripts(scripts: Scripts): string[] {
  const work = [...reachedBy("postinstall", scripts)].map((it) => scripts[it]).join("\n");
  const generates = /gen(?:erate)?\b|\b(?:build|compile|tsc|patch-package)\b/.test(work);

  return when(generates && !/install|download|fetch|rebuild|gyp/.test(work), "postinstall");
}

/** The usual ones, less any whose work another of them does. */
export function checkScripts(scripts: Scripts): string[] {
  const usual = CHECK_SCRIPTS.flatMap((names) => names.find((it) => isUsable(it, scripts)) ?? []);
  const kept = new Set(usual.flatMap((name) => stepsOf(name, scripts)));

  for (const name of kept) {
    const others = [...kept].filter((it) => it !== name);
    const done = new Set(others.flatMap((it) => workOf(it, scripts)));
    const work = workOf(name, scripts);
    if (work.length > 0 && work.every((it) => isCovered(it, done))) kept.delete(name);
  }
  return [...kept];
}

/** The suites and other commands that a script comes down to. */
function workOf(name: string, scripts: Scripts): string[] {
  return [...reachedBy(name, scripts)].flatMap((script) => {
    const body = scripts[script] ?? "";
    const calls = callsAtHome(body).filter(({ words }) => !scriptCall(words, scripts));
    const work = calls.map(({ words }) => suiteOf(withoutLauncher(words)) ?? words.join(" "));
    return /\bcd /.test(body) ? [...work, body] : work;
  });
}

/** An old failure of one script would hide those after it, so a list of checks is taken apart. */
function stepsOf(name: string, scripts: Scripts, callers: readonly string[] = []): string[] {
  if (callers.includes(name)) return [];

  const called = statementsOf(scripts[name] ?? "").flatMap(({ plain, calls: [call] }) => {
    const found = plain && call?.variables.length === 0 && scriptCall(call.words, scripts);
    return found && found.args.length === 0 ? found.names : [""];
  });
  const isList = called.length > 1 && called.every((it) => CHECK_NAME.test(it));

  return isList && withHooks(name, scripts).length === 1
    ? called.flatMap((it) => stepsOf(it, scripts, [...callers, name]))
    : [name];
}

/** The script, with the option that makes its runner name each test where it takes one. */
export function checkCommand(client: string, name: string, scripts: Scripts): string {
  const body = scripts[name] ?? "";
  const runner = /[&|;]|--reporter|--verbose/.test(body) ? "" : body.split(" ")[0];
  const option = runner === "vitest" ? "--reporter=verbose" : runner === "jest" && "--verbose";

  const words = option ? [...when(client === "npm", "--"), option] : [];
  return [runScript(client, name), ...words].join(" ");
}

export function focusedOn(
  paths: readonly string[],
  manifest: Manifest,
  launcher: string,
): string[] {
  const { scripts, devDependencies } = manifest;
  const files = paths.filter((path) => TEST_FILE.test(path) && !NOT_A_TEST.test(path));
  const steps = ["test", "test:unit", "test:ci"]
    .flatMap((name) => [...reachedBy(name, scripts)])
    .flatMap((name) => (scripts[name] ?? "").slice(0, 1000).split(/&&|;/));

  for (const step of steps.map((it) => it.trim())) {
    const runner = RUNNERS.find(({ called }) => called.test(step));
    if (!runner) continue;

    const variables = /^(?:cross-env )?((?:\w+=[\w./=-]+ )*)/.exec(step)?.[1] ?? "";
    const own = step.slice(step.search(runner.called)).match(LOADING_OPTION) ?? [];
    const options = [
      ...own,
      ...when(runner.run.includes(" tap "), tapCoverage(devDependencies.tap)),
    ];
    const command = runner.run.replace(/^npx/, launcher) + options.join("");
    return when(files.length > 0, `${variables}${command} ${pathArguments(files)}`);
  }
  return [];
}

/** tap renamed the option in version 18. */
function tapCoverage(range: unknown): string {
  const major = Number(/\d+/.exec(String(range))?.[0]);
  return major < 18 ? " --no-coverage" : " --disable-coverage --allow-empty-coverage";
}
