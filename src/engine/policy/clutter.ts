import { posix } from "node:path";
import { coveredBy, isGlob } from "../../domain/paths.js";
import { isLockfile } from "../../ecosystems/file-kinds.js";
import { ECOSYSTEMS } from "../../ecosystems/index.js";
import type { Leftovers } from "../../ecosystems/shared/files.js";
import { anyOf } from "../../ecosystems/shared/patterns.js";

interface Clutter {
  /** Completes "it looks like …". */
  what: string;
  /** Equal for files of one sort in one place. */
  group: string;
}

interface Rule {
  what: string;
  pattern: RegExp;
}

function leftByTools(sort: keyof Leftovers, ...common: RegExp[]): RegExp {
  return anyOf([...common, ...ECOSYSTEMS.flatMap(({ files }) => files.clutter[sort])]);
}

const DIRECTORIES: readonly Rule[] = [
  { what: "installed dependencies", pattern: leftByTools("installedFolders") },
  { what: "a tool's cache", pattern: leftByTools("cacheFolders", /(?:^|\/)\.cache\//) },
  { what: "build output", pattern: leftByTools("builtFolders") },
  { what: "editor settings", pattern: /(?:^|\/)\.(?:idea|vscode)\// },
];

/** Ordinary words, which name a module or a fixture when they are inside a source tree. */
const AMBIGUOUS_DIRECTORIES: readonly Rule[] = [
  { what: "build output", pattern: /(?:^|\/)(?:dist|build|out|target|coverage)\// },
  { what: "installed dependencies", pattern: /(?:^|\/)vendor\// },
  { what: "a log", pattern: /^logs\// },
  { what: "a scratch file", pattern: /(?:^|\/)\.?(?:tmp|temp|scratch)\// },
];
const SOURCE_TREE =
  /(?:^|\/)(?:src|lib|app|cmd|pkg|internal|scripts?|tools|tooling|fixtures|testdata)\//;

const BUILT_FILES = leftByTools("builtFiles", /\.o$/);

const NAMES: readonly Rule[] = [
  { what: "build output", pattern: BUILT_FILES },
  { what: "a log", pattern: /\.log(?:\.\d{1,3})?$|^nohup\.out$/ },
  { what: "an editor's leftover", pattern: /\.sw[op]$|~$|^\.#|^\.DS_Store$|^Thumbs\.db$/ },
  { what: "a backup", pattern: /\.(?:bak|backup|old)$/ },
  { what: "a patch's leftover", pattern: /\.(?:orig|rej)$/ },
  { what: "a scratch file", pattern: /\.te?mp$|^scratch(?=[._-])/ },
];

/** Where an agent's experiments land. Deeper down, `debug.ts` is a module like any other. */
const ROOT_NAMES: readonly Rule[] = [
  { what: "a patch's leftover", pattern: /\.(?:patch|diff)$/ },
  {
    what: "a scratch file",
    pattern: /^(?:te?mp|debug|repro|reproduce|foo)(?=[._\d-])|^(?:out|output)\.(?:txt|json)$/,
  },
];

/**
 * Returns a function that says what a new file looks like if it does not belong in a commit. The
 * repository has the last word: where it already tracks such files, one more is no clutter.
 */
export function clutterDetector(tracked: readonly string[]): (path: string) => string | undefined {
  const kept = new Set(tracked.map((path) => classify(path)?.group));

  return (path) => {
    const clutter = classify(path);
    return clutter && !kept.has(clutter.group) ? clutter.what : undefined;
  };
}

/** Whether a tool made this for its own use, so that nobody could miss it in a commit. */
export function isToolOutput(path: string): boolean {
  const name = posix.basename(path);
  return DIRECTORIES.some(({ pattern }) => pattern.test(path)) || BUILT_FILES.test(name);
}

/**
 * Whether the plan asks for this very file: by its name, or by a folder or glob that lies within
 * what makes it look like clutter. `src/` does not ask for `src/x.log`, but `out/` does for `out/x`.
 */
export function namedBy(entries: readonly string[]): (path: string) => boolean {
  const exact = new Set(entries);
  const within = entries.flatMap((entry) => {
    const what = classify(isGlob(entry) ? entry : `${entry}/x`)?.what;
    return what ? { what, covers: coveredBy(entry) } : [];
  });

  return (path) =>
    exact.has(path) ||
    within.some(({ what, covers }) => covers(path) && classify(path)?.what === what);
}

function classify(path: string): Clutter | undefined {
  const { dir, base } = posix.parse(path);

  for (const rule of [...DIRECTORIES, ...AMBIGUOUS_DIRECTORIES]) {
    const match = rule.pattern.exec(path);
    if (!match) continue;

    const inSourceTree = SOURCE_TREE.test(path.slice(0, match.index + 1));
    if (inSourceTree && AMBIGUOUS_DIRECTORIES.includes(rule)) continue;
    return { what: rule.what, group: path.slice(0, match.index) + match[0] };
  }

  for (const { what, pattern } of dir === "" ? [...NAMES, ...ROOT_NAMES] : NAMES) {
    const match = pattern.exec(base);
    if (match) return { what, group: `${dir}/*${match[0]}` };
  }

  if (!isLockfile(path)) return undefined;
  return { what: "a lockfile that this repository does not keep", group: base };
}
