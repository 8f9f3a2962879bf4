// Which folder of src/ may import what.
import { dirname, join } from "node:path";
import type { Import } from "./imports.js";

/** Top to bottom. A folder imports from its own layer and from those below. */
const LAYERS = [
  ["cli", "webhooks", "dashboard"],
  ["eval"],
  ["workflows", "run"],
  ["agent", "tools", "changes", "verify", "repomap", "memory", "intake", "report"],
  ["github", "model", "mcp", "workspace", "sandbox", "store"],
  ["config", "core"],
];

/** The first match names the only folders that may import a library. */
const LIBRARY_OWNERS: [RegExp, string[]][] = [
  [/^(probot|@octokit\/webhooks(-types)?)(\/|$)/, ["github", "webhooks"]],
  [/^(octokit|@octokit)(\/|$)/, ["github"]],
  [/^@modelcontextprotocol\/sdk(\/|$)/, ["mcp"]],
  [/^openai(\/|$)/, ["model"]],
  [/^(pg|pg-boss|drizzle-orm|@electric-sql\/pglite)(\/|$)/, ["store"]],
];

const PURE_FOLDERS = ["core", "intake", "report"];
const INPUT_OUTPUT = /^((node:)?(fs|net|tls|https?|child_process)|execa|simple-git|undici)(\/|$)/;

/** One sentence for each broken rule. */
export function findViolations(imports: Import[]): string[] {
  const misplaced = imports.flatMap((each) => {
    const fault = faultOf(each);
    return fault ? `${each.file} imports ${each.specifier}: ${fault}.` : [];
  });

  return [...misplaced, ...findCycles(imports)];
}

function faultOf(each: Import): string | undefined {
  const from = folderOf(each.file);
  const to = targetOf(each);

  const unlisted = [from, to ?? from].find((folder) => layerOf(folder) < 0);
  if (unlisted) return `${unlisted}/ has no layer in scripts/layers.ts`;
  if (to) return layerOf(to) < layerOf(from) ? `${to}/ is in a layer above ${from}/` : undefined;

  const owners = LIBRARY_OWNERS.find(([library]) => library.test(each.specifier))?.[1];
  if (owners && !owners.includes(from)) return `only ${owners.join("/ and ")}/ may`;

  const impure = PURE_FOLDERS.includes(from) && INPUT_OUTPUT.test(each.specifier);
  return impure ? `${from}/ does no I/O` : undefined;
}

/** A cycle through two layers has an upward import, which is reported already. */
function findCycles(imports: Import[]): string[] {
  const cycles = new Set<string>();
  const explored = new Set<string>();

  function explore(folder: string, path: Import[]): void {
    const start = path.findIndex(({ file }) => folderOf(file) === folder);
    if (start >= 0) {
      const steps = path.slice(start).map(({ file, specifier }) => `${file} imports ${specifier}`);
      cycles.add(`Folders form a cycle: ${steps.join(", and ")}.`);
    }
    if (explored.has(folder)) return;
    explored.add(folder);

    for (const each of imports.filter(({ file }) => folderOf(file) === folder)) {
      const to = targetOf(each);
      if (to && to !== folder && layerOf(to) === layerOf(folder)) explore(to, [...path, each]);
    }
  }

  for (const folder of LAYERS.flat()) explore(folder, []);
  return [...cycles];
}

/** The folder that a relative import leads to. */
function targetOf({ file, specifier }: Import): string | undefined {
  return specifier.startsWith(".") ? folderOf(join(dirname(file), specifier)) : undefined;
}

function folderOf(path: string): string {
  return path.split("/")[0] ?? path;
}

function layerOf(folder: string): number {
  return LAYERS.findIndex((folders) => folders.includes(folder));
}
