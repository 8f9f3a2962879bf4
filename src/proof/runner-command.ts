import { ECOSYSTEMS } from "../ecosystems/index.js";
import { anyOf, matchesAny } from "../ecosystems/shared/patterns.js";
import { type Step, stepsOf } from "./shell-line.js";

const ASSIGNMENT = /^\w+=/;
const LINES = ECOSYSTEMS.map(({ commandLines }) => commandLines);

/** Words that put another program, or more code, in the runner's place. */
const HARMFUL_WORDS = [
  /^(?:PATH|HOME|ENV|BASH_ENV|LD_\w+)=/i,
  ...LINES.flatMap((it) => [...it.redirectingVariables, ...it.codeArguments]),
];
const CODE_LINES = LINES.flatMap((it) => it.codeLines);
const PREPARATIONS = [/^cd \S+$/, ...LINES.flatMap((it) => it.preparations)];

const LAUNCHER = anyOf(LINES.flatMap((it) => it.launchers));
const TOOL_FOLDER = anyOf(LINES.flatMap((it) => it.toolFolders));
const RUNNERS = LINES.flatMap((it) => it.runners);
/** The base's own manifest says what such a script is. */
const TEST_SCRIPTS = LINES.flatMap((it) => it.testScripts);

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
  return plain && !words.some((word) => matchesAny(HARMFUL_WORDS, word));
}

function onlyMoves({ words }: Step): boolean {
  return matchesAny(PREPARATIONS, words.join(" "));
}

function callsRunner({ words }: Step, own: readonly string[]): boolean {
  const line = words.slice(words.findIndex((word) => !ASSIGNMENT.test(word))).join(" ");
  if (matchesAny(CODE_LINES, line)) return false;

  const program = line.replace(LAUNCHER, "").replace(TOOL_FOLDER, "");
  return (
    own.some((it) => `${line} `.startsWith(`${it} `)) ||
    matchesAny(TEST_SCRIPTS, line) ||
    matchesAny(RUNNERS, program)
  );
}
