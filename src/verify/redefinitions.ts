import { posix } from "node:path";
import { isTestPath } from "../changes/test-path.js";
import type { History } from "../workspace/workspace.js";
import { parseManifest, scriptsRunBy } from "./manifest.js";

const SHELL_SCRIPT = /(?:\.(?:ba)?sh|\/[\w-]+)$/;
const PROGRAM = /\.(?:[cm]?[jt]s|py|rb)$/;
const TOOLING = /^(?:scripts?|tools?|ci)\/|^(?:run[_-]?)?(?:check|lint|test|verify|build)[^/]*$/;

export interface Redefinitions {
  /** One sentence each, for the head of the report. */
  notices: string[];
  /** The commands whose meaning changed. */
  commands: string[];
  /** Files that give those commands back their meaning from the start. */
  originals: Map<string, Buffer>;
}

/** Finds changes to what the commands mean, such as a `test` script that became `true`. */
export async function findRedefinitions(
  history: History,
  from: string,
  to: string,
  commands: readonly string[],
): Promise<Redefinitions> {
  const changed = (await history.changes(from, to)).map(({ path }) => path);
  const before = parseManifest(await history.readFile(from, "package.json"));
  const after = parseManifest(await history.readFile(to, "package.json"));
  const [was, now] = [before?.scripts ?? {}, after?.scripts ?? {}];

  const notices = new Set<string>();
  const affected = new Set<string>();
  const originals = new Map<string, Buffer>();

  for (const command of commands) {
    const scripts = [...scriptsRunBy(command, was)];
    const definition = [command, ...scripts.map((name) => was[name] ?? "")].join("\n");

    for (const name of scripts.filter((it) => was[it] !== now[it])) {
      notices.add(`The script "${name}" changed from ${show(was[name])} to ${show(now[name])}.`);
      affected.add(command);
      originals.set("package.json", Buffer.from(JSON.stringify({ ...after, scripts: was })));
    }

    for (const path of changed.filter((it) => defines(it, definition))) {
      notices.add(`${path} changed, and "${command}" depends on it.`);
      affected.add(command);
      originals.set(path, (await history.readFile(from, path)) ?? Buffer.alloc(0));
    }
  }

  return { notices: [...notices], commands: [...affected], originals };
}

function defines(path: string, definition: string): boolean {
  if (path === ".npmrc") return /\bnpm\b/.test(definition);
  if (/^(?:GNU)?[Mm]akefile$/.test(path)) return /\bmake\b/.test(definition);

  // A script that a check runs is part of the check. Tests and source are what it checks.
  const isScript = SHELL_SCRIPT.test(path) || (PROGRAM.test(path) && TOOLING.test(path));
  const words = definition.split(/[\s;&|"']+/).map((word) => posix.normalize(word));
  return isScript && !isTestPath(path) && words.includes(path);
}

function show(script: string | undefined): string {
  return script === undefined ? "nothing" : JSON.stringify(script);
}
