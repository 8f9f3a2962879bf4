import { type Manifest, scriptsRunBy } from "../manifest.js";
import { pathArguments, when } from "./package.js";

type Scripts = Manifest["scripts"];

/** The first usable script of each row is a check. */
const CHECK_SCRIPTS = [
  ["typecheck", "type-check", "check-types", "check:types", "check:type", "test:types"],
  ["lint", "check:lint", "lint:check"],
  ["test", "test:ci", "test:unit", "test:run"],
];

/** Other scripts count when a workflow runs them, unless they need more than a checkout. */
const CHECK_NAME = /^(?:test|lint|check|type-?check)(?:[:-][\w:-]+)?$/;
const NEEDS_MORE = /e2e|integration|browser|cov|bun|deno|worker|lambda|fastly|windows|all|ci/;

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
  return name === "test" ? `${client} test` : `${client} run ${name}`;
}

function reachedBy(name: string, scripts: Scripts): Set<string> {
  return scriptsRunBy(`npm run ${name}`, scripts);
}

function isUsable(name: string, scripts: Scripts): boolean {
  const bodies = [...reachedBy(name, scripts)].map((it) => scripts[it] ?? "");
  return !!scripts[name] && !bodies.some((body) => NOT_A_CHECK.test(body));
}

/** What `prepare` built during set-up is stale once the agent has edited the source. */
export function buildScript(scripts: Scripts): string | undefined {
  const rebuild = when(!ONLY_INSTALLS_HOOKS.test(scripts.prepare ?? ""), "prepare");
  return ["build", ...rebuild].find((name) => isUsable(name, scripts));
}

export function checkScripts(scripts: Scripts, workflows: string): string[] {
  const usable = (name: string): boolean => isUsable(name, scripts);
  const usual = CHECK_SCRIPTS.flatMap((names) => names.find(usable) ?? []);
  const inWorkflows = [...scriptsRunBy(workflows, scripts)].filter(
    (name) => CHECK_NAME.test(name) && !NEEDS_MORE.test(name) && usable(name),
  );

  const all = [...new Set([...usual, ...inWorkflows])];
  const outermost = all.filter(
    (name) =>
      !all.some((it) => reachedBy(it, scripts).has(name) && !reachedBy(name, scripts).has(it)),
  );
  return [...new Set(outermost.flatMap((name) => stepsOf(name, scripts)))];
}

/** In `a && b`, an old failure of `a` would hide `b`, so scripts that it calls also run alone. */
function stepsOf(name: string, scripts: Scripts, callers: readonly string[] = []): string[] {
  if (callers.includes(name)) return [];

  const called = (scripts[name] ?? "").split("&&").map((step) => {
    const script = /^(?:npm|pnpm|yarn) (?:run )?(\w[\w:-]*)$/.exec(step.trim())?.[1];
    return script && scripts[script] ? script : undefined;
  });
  const isCheck = (it: string | undefined): it is string => !!it && CHECK_NAME.test(it);
  const hasHooks = scripts[`pre${name}`] || scripts[`post${name}`];

  if (called.length > 1 && !hasHooks && called.every(isCheck)) {
    return called.flatMap((it) => stepsOf(it, scripts, [...callers, name]));
  }
  return [name, ...called.slice(1).filter(isCheck)];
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
