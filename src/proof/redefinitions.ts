import { posix } from "node:path";
import { ECOSYSTEMS } from "../ecosystems/index.js";
import type { ScriptFormat } from "../ecosystems/shared/command-lines.js";
import { isTestPath } from "../ecosystems/test-path.js";
import type { History } from "../workspace/workspace.js";

const SCRIPT_FORMATS = ECOSYSTEMS.flatMap(({ commandLines }) => commandLines.scripts);
const DEFINING_FILES = ECOSYSTEMS.flatMap(({ commandLines }) => commandLines.definingFiles);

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
  const manifests = SCRIPT_FORMATS.flatMap((format) =>
    filesOf(format, changed).map((manifest) => ({ format, manifest })),
  );

  const notices = new Set<string>();
  const affected = new Set<string>();
  const originals = new Map<string, Buffer>();

  for (const { format, manifest } of manifests) {
    const folder = posix.dirname(manifest);
    const file = await history.readFile(to, manifest);
    const before = format.read(await history.readFile(from, manifest));
    const after = format.read(file);
    const [was, now] = [before ?? {}, after ?? {}];
    const where = folder === "." ? "" : ` of ${folder}`;

    // A package that is added or removed redefines nothing.
    if (folder !== "." && !(before && after)) continue;

    for (const command of commands) {
      const scripts = [...format.reachedBy(command, was)];
      const definition = [command, ...scripts.map((name) => was[name] ?? "")].join("\n");

      for (const name of scripts.filter((it) => was[it] !== now[it])) {
        const change = `from ${show(was[name])} to ${show(now[name])}`;
        notices.add(`The script "${name}"${where} changed ${change}.`);
        affected.add(command);
        originals.set(manifest, format.write(file, was));
      }

      for (const path of changed.filter((it) => defines(posix.relative(folder, it), definition))) {
        notices.add(`${path} changed, and "${command}" depends on it.`);
        affected.add(command);
        originals.set(path, (await history.readFile(from, path)) ?? Buffer.alloc(0));
      }
    }
  }

  return { notices: [...notices], commands: [...affected], originals };
}

/** The root's, and those that changed. */
function filesOf({ fileName }: ScriptFormat, changed: readonly string[]): string[] {
  const own = changed.filter((path) => posix.basename(path) === fileName && !isTestPath(path));
  return [...new Set([fileName, ...own])];
}

function defines(path: string, definition: string): boolean {
  const known = DEFINING_FILES.filter((it) => it.path === path);
  if (known.length > 0) return known.some(({ commands }) => commands.test(definition));
  if (/^(?:GNU)?[Mm]akefile$/.test(path)) return /\bmake\b/.test(definition);

  // A script that a check runs is part of the check. Tests and source are what it checks.
  const isScript = SHELL_SCRIPT.test(path) || (PROGRAM.test(path) && TOOLING.test(path));
  const words = definition.split(/[\s;&|"']+/).map((word) => posix.normalize(word));
  return isScript && !isTestPath(path) && words.includes(path);
}

function show(script: string | undefined): string {
  return script === undefined ? "nothing" : JSON.stringify(script);
}
