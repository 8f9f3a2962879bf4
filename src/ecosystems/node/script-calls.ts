// Which of a package's own scripts a command calls.
import picomatch from "picomatch";
import { RE2JS } from "re2js";
import { callsOf } from "../shared/shell.js";
import type { Manifest } from "./manifest.js";
import { COVERAGE } from "./suites.js";

type Scripts = Manifest["scripts"];

export const CLIENT = /^(?:npm|pnpm|yarn|bun)$/;

/** Options that send a client to other packages. */
export const ELSEWHERE =
  /^(?:--(?:prefix|dir|cwd|filter|workspaces?|recursive)|-[CFwr]|-ws|workspaces?)(?:=|$)/;

export interface ScriptCall {
  names: string[];
  /** What is passed on to the script. */
  args: string[];
}

export function scriptCall(words: readonly string[], scripts: Scripts): ScriptCall | undefined {
  const [program = "", ...rest] = words;
  const named = (patterns: readonly string[]): string[] =>
    patterns.flatMap((pattern) => Object.keys(scripts).filter((it) => matches(pattern, it)));
  const found = (names: string[], args: string[] = []): ScriptCall | undefined =>
    names.length > 0 ? { names, args: args.filter((it) => it !== "--") } : undefined;

  if (COVERAGE.test(program)) {
    const start = rest.findIndex((it) => CLIENT.test(it));
    return start === -1 ? undefined : scriptCall(rest.slice(start), scripts);
  }
  if (/^(?:run-[sp]|npm-run-all2?)$/.test(program)) return found(named(rest));
  if (program === "node" && rest[0] === "--run")
    return found(named(rest.slice(1, 2)), rest.slice(2));
  if (program === "concurrently" || program === "conc") {
    const inner = rest.flatMap((it) => callsOf(it.replace(/^(\w+):/, "$1 run ")));
    return found(inner.flatMap((it) => scriptCall(it.words, scripts)?.names ?? []));
  }
  if (!CLIENT.test(program)) return undefined;

  const own = rest.slice(0, rest.includes("--") ? rest.indexOf("--") : undefined);
  const [first = "", second = ""] = own.filter((it) => !it.startsWith("-"));
  const isRun = first === "run" || first === "run-script";
  const name = isRun ? second : first === "t" ? "test" : first;
  const at = rest.indexOf(isRun ? second : first);

  const isBuiltIn = program === "bun" ? /^(?:test|build|install)$/.test(name) : name === "install";
  if (!isRun && (isBuiltIn || (program === "npm" && name !== "test"))) return undefined;
  if ((program === "npm" ? own : own.slice(0, at + 1)).some((it) => ELSEWHERE.test(it)))
    return undefined;

  return found(named([name]), program === "npm" ? rest.slice(own.length) : rest.slice(at + 1));
}

/** pnpm takes `/^test:/`, and others `test:*`. */
function matches(pattern: string, name: string): boolean {
  const expression = /^\/(.+)\/$/.exec(pattern)?.[1];
  if (!expression) {
    return (
      pattern === name || (/[*{]/.test(pattern) && picomatch.isMatch(asPath(name), asPath(pattern)))
    );
  }

  try {
    return RE2JS.compile(expression).matcher(name).find();
  } catch {
    return false;
  }
}

function asPath(name: string): string {
  return name.replaceAll(":", "/");
}

/** A script and its hooks, in the order they run. */
export function withHooks(name: string, scripts: Scripts): string[] {
  return [`pre${name}`, name, `post${name}`].filter((it) => Object.hasOwn(scripts, it));
}

/** The script, its hooks, those that they call, and so on down. */
export function reachedBy(name: string, scripts: Scripts): Set<string> {
  const reached = new Set(withHooks(name, scripts));

  for (const script of reached) {
    for (const { words } of callsAtHome(scripts[script] ?? "")) {
      const called = scriptCall(words, scripts)?.names ?? [];
      for (const it of called.flatMap((each) => withHooks(each, scripts))) reached.add(it);
    }
  }
  return reached;
}

/** After a `cd`, a script's name is another package's. */
export function callsAtHome(body: string): ReturnType<typeof callsOf> {
  const calls = callsOf(body);
  const moved = calls.findIndex(({ words }) => words[0] === "cd");
  return moved === -1 ? calls : calls.slice(0, moved);
}
