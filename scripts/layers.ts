// Which folder of src/ may import what.
import { dirname, join } from "node:path";
import type { Import } from "./imports.js";

/** Top to bottom. A folder imports from its own layer and from those below. */
const LAYERS = [
  ["cli"],
  ["server"],
  ["eval"],
  ["app"],
  ["engine"],
  ["agent", "memory"],
  ["proof"],
  ["project", "repomap"],
  ["ecosystems"],
  ["syntax", "model", "github", "mcp", "store", "workspace"],
  ["sandbox"],
  ["config"],
  ["domain"],
  ["text"],
];

/** The first match names the only folders that may import a library. */
const LIBRARY_OWNERS: [RegExp, string[]][] = [
  [/^(probot|@octokit\/webhooks(-types)?)(\/|$)/, ["github", "server"]],
  [/^(octokit|@octokit)(\/|$)/, ["github"]],
  [/^@modelcontextprotocol\/sdk(\/|$)/, ["mcp"]],
  [/^(openai|@anthropic-ai\/sdk)(\/|$)/, ["model"]],
  [/^(pg|pg-boss|drizzle-orm|@electric-sql\/pglite)(\/|$)/, ["store"]],
];

const PURE_FOLDERS = ["text", "domain", "app/intake", "app/report", "app/flows/ci/diagnosis"];
const INPUT_OUTPUT = /^((node:)?(fs|net|tls|https?|child_process)|execa|simple-git|undici)(\/|$)/;

/** These judge commits for any caller, so they know nothing of a run. */
const RUNLESS_FOLDERS = ["proof", "project"];
const OF_A_RUN =
  /^domain\/(recorder|run-state|events|before-forge|task|model)\.js$|^(model|store)\//;

/** A migration that is released must do for ever what it did then. */
const MIGRATION = /^store\/migrations\/\d/;

/** One sentence for each broken rule. */
export function findViolations(imports: Import[]): string[] {
  const misplaced = imports.flatMap((each) => {
    const fault = faultOf(each);
    return fault ? `${each.file} imports ${each.specifier}: ${fault}.` : [];
  });

  // A circle through two layers has an upward import, which is reported already.
  const allowed = imports.filter((each) => targetOf(each) && !faultOf(each));
  return [
    ...misplaced,
    ...findCircles(allowed, "Files", (path) => path.replace(/\.[jt]s$/, "")),
    ...findCircles(allowed, "Folders", dirname),
    ...findCircles(allowed, "Folders", topFolderOf),
  ].filter((sentence, at, all) => all.indexOf(sentence) === at);
}

function faultOf(each: Import): string | undefined {
  if (MIGRATION.test(each.file)) return "a migration is frozen, so it imports nothing";

  const from = topFolderOf(each.file);
  const target = targetOf(each);
  const to = target && topFolderOf(target);

  const unlisted = [from, to ?? from].find((folder) => layerOf(folder) < 0);
  if (unlisted) return `${unlisted}/ has no layer in scripts/layers.ts`;
  if (target && RUNLESS_FOLDERS.includes(from) && OF_A_RUN.test(target)) {
    return `${from}/ knows no run, log, task or model`;
  }
  if (to) return layerOf(to) < layerOf(from) ? `${to}/ is in a layer above ${from}/` : undefined;

  const owners = LIBRARY_OWNERS.find(([library]) => library.test(each.specifier))?.[1];
  if (owners && !owners.includes(from)) return `only ${owners.join("/ and ")}/ may`;

  const pure = PURE_FOLDERS.find((folder) => each.file.startsWith(`${folder}/`));
  return pure && INPUT_OUTPUT.test(each.specifier) ? `${pure}/ does no I/O` : undefined;
}

/** `unitOf` says which files count as one: imports within a unit form no circle. */
function findCircles(imports: Import[], units: string, unitOf: (path: string) => string): string[] {
  const links = new Map<string, Map<string, Import>>();
  for (const each of imports) {
    const [from, to] = [unitOf(each.file), unitOf(targetOf(each) ?? each.file)];
    if (from !== to) links.set(from, (links.get(from) ?? new Map()).set(to, each));
  }

  const circles: string[] = [];
  const explored = new Set<string>();

  function explore(unit: string, path: Import[]): void {
    const start = path.findIndex(({ file }) => unitOf(file) === unit);
    if (start >= 0) {
      const steps = path.slice(start).map(({ file, specifier }) => `${file} imports ${specifier}`);
      circles.push(`${units} form a circle: ${steps.join(", and ")}.`);
    }
    if (explored.has(unit)) return;

    explored.add(unit);
    for (const [to, each] of links.get(unit) ?? []) explore(to, [...path, each]);
  }

  for (const unit of links.keys()) explore(unit, []);
  return circles;
}

/** The file that a relative import leads to. */
function targetOf({ file, specifier }: Import): string | undefined {
  return specifier.startsWith(".") ? join(dirname(file), specifier) : undefined;
}

function topFolderOf(path: string): string {
  return path.split("/")[0] ?? path;
}

function layerOf(folder: string): number {
  return LAYERS.findIndex((folders) => folders.includes(folder));
}
