import { type Step, stepsOf } from "./shell-line.js";

const ASSIGNMENT = /^\w+=/;
/** Variables that put another program, or more code, in the runner's place. */
const REDIRECTING =
  /^(?:PATH|HOME|ENV|BASH_ENV|LD_\w+|NODE_OPTIONS|PYTEST_\w+|GOFLAGS|RUSTC\w*|CARGO_\w+|npm_config_\w+|MAVEN_\w+|\w*JAVA_\w*OPTIONS)=/i;
/** Arguments that carry code or a command of their own. */
const INLINE_CODE =
  /(?:^|=)data:|^--?(?:eval|print|exec|toolexec|call|script-shell|node-options|shell-mode)(?:=|$)|\.runner\s*=|^-Djvm=|^exec:/;

const LAUNCHER =
  /^(?:npx|npm exec|pnpm(?: exec)?|yarn(?: exec| run)?|uv run|poetry run)(?: (?:--|--no-install|--no|--offline|--no-sync|--frozen|--locked))* /;
const TOOL_FOLDER = /^(?:\.\.?\/)*(?:node_modules\/\.bin|\.?venv\/bin)\//;

const RUNNERS = [
  /^(?:vitest|jest|mocha|_mocha|ava|tap|tape|pytest|py\.test)(?: |$)/,
  /^(?:node|tsx)(?: (?:--import|--require|--loader|-r) \S+| --\S+)* --test(?: |$)/,
  /^python[\d.]* (?:-[BIu] )*-m (?:pytest|unittest)(?: |$)/,
  /^go (?:-C \S+ )?test(?: |$)/,
  /^cargo (?:\+\S+ )?test(?: |$)/,
  /^(?:mvn|\.\/mvnw) /,
];
/** The base's own manifest says what such a script is. */
const PACKAGE_SCRIPT =
  /^(?:npm|pnpm|yarn)(?: (?:-w|--workspace|--filter|-F|--prefix|-C|--dir|--cwd|workspace) \S+| -\S+)* (?:run )?(?:test[\w:-]*|t)(?: |$)/;

const LONGEST_COMMAND = 4000;

/**
 * Whether the command does nothing but call a test runner, or one of the project's `own` commands,
 * with plain arguments. Only then is its output the runner's word and not the model's.
 */
export function isRunnerCommand(command: string, own: readonly string[]): boolean {
  if (own.includes(command)) return true;
  if (command.length > LONGEST_COMMAND) return false;

  const known = own.find((it) => command.startsWith(`${it} `));
  if (known) {
    const [rest, ...more] = stepsOf(command.slice(known.length)) ?? [];
    if (rest && more.length === 0) return isHarmless(rest);
  }

  const steps = stepsOf(command) ?? [];
  return (
    steps.some((step) => callsRunner(step, own)) &&
    steps.every((step) => isHarmless(step) && (callsRunner(step, own) || onlyMoves(step)))
  );
}

function isHarmless({ plain, words }: Step): boolean {
  return plain && !words.some((word) => REDIRECTING.test(word) || INLINE_CODE.test(word));
}

function onlyMoves({ words }: Step): boolean {
  return /^(?:cd \S+|(?:source|\.) \.?venv\/bin\/activate)$/.test(words.join(" "));
}

function callsRunner({ words }: Step, own: readonly string[]): boolean {
  const line = words.slice(words.findIndex((word) => !ASSIGNMENT.test(word))).join(" ");
  if (/^(?:node|tsx) (?:\S+ )*-(?:e|p|pe)(?: |$)/.test(line)) return false;

  const program = line.replace(LAUNCHER, "").replace(TOOL_FOLDER, "");
  return (
    own.some((it) => `${line} `.startsWith(`${it} `)) ||
    PACKAGE_SCRIPT.test(line) ||
    RUNNERS.some((runner) => runner.test(program))
  );
}
