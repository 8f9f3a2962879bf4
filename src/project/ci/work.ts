// What a check does, so that two which do the same are known as one.
import { PART } from "../../ecosystems/shared/ci.js";
import { quote } from "../../ecosystems/shared/package.js";
import { callsOf } from "../../ecosystems/shared/shell.js";
import { utilityOf } from "./programs.js";
import type { Check } from "./resolve.js";
import type { Values } from "./workflows.js";

/** Variables that change how tests are reported or shared out, and not which of them run. */
const IDLE_VARIABLE =
  /^(?:CI|PATH|TERM|DEBUG|PYTHON(?:PATH|UNBUFFERED|DONTWRITEBYTECODE)|RUST_(?:LOG|BACKTRACE)|GOMAXPROCS|GO111MODULE|CARGO_INCREMENTAL)=|^\w*(?:COLOU?R|COV|VERBOSE|REPORT|JUNIT|THREADS|JOBS|WORKERS|PARALLEL|TIMEOUT)\w*=/i;

export function workOf(check: Check, env: Values): string[] {
  return [check.suite, ...extrasOf(check, env)];
}

/** What it does beyond a plain run of its suite. */
export function extrasOf(check: Check, env: Values): string[] {
  const [name] = check.suite.split(PART);
  return [...variablesOf(check, env), check.extras].flatMap((it) =>
    it ? `${name} with ${it}` : [],
  );
}

/** Those that may choose other tests than Forge's own run has. */
export function variablesOf({ isTest, run }: Check, env: Values): string[] {
  return isTest ? assignmentsOf(run.variables, env).filter((it) => !IDLE_VARIABLE.test(it)) : [];
}

/** For the variables that commands do not have anyway. */
export function assignmentsOf(variables: readonly string[], env: Values): string[] {
  const values = new Map(
    variables.map((it) => [it.split("=")[0] ?? "", it.slice(it.indexOf("=") + 1)]),
  );
  return [...values]
    .filter(([name, value]) => env[name] !== value)
    .map(([name, value]) => `${name}=${quote(value)}`);
}

/** Whether the command asks git if a file differs from the commit. */
export function looksForChanges(command: string): boolean {
  return /\bgit (?:--no-pager )?(?:diff|status)(?!.*--check)/.test(command);
}

/** And runs none of the project's own commands. */
export function onlyLooksForChanges(command: string): boolean {
  return looksForChanges(command) && callsOf(command).every(({ words }) => utilityOf(words));
}
