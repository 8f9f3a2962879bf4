// What a commit asks to have installed, over all of a project's manifests and the files they include.
import { posix } from "node:path";
import type { Change } from "../shared/dependencies.js";
import { inFolder, isWithin, ownerOf, type Package } from "../shared/package.js";
import { matchesAny } from "../shared/patterns.js";
import { isAside, type Tree, textsOf, tomlOf, valueAt } from "../shared/tree.js";
import { CONSTRAINTS_FILE, declaredIn, PROJECT_FILES, REQUIREMENTS_FILES } from "./declared.js";
import { FOR_CHECKS, requirementsFiles, USUAL_EXTRAS } from "./detect.js";
import { extrasOf, isFromTheIndex, nameOf } from "./requirement.js";

const INCLUDE = /^(?:-([rc]) *|--(r)equirement[ =]+|--(c)onstraint[ =]+)["']?([^"']+)["']?$/;
const MAY_DECLARE = /(?:\.(?:txt|in|pip|lock|toml|cfg)|setup\.py)$/;
const OWN_EXTRAS = /^(?:-e *|--editable[ =]+)?\.\/?(?:\[[\w, .-]*\])?$/;

export interface Lines {
  requirements: string[];
  constraints: string[];
}

export interface Asked {
  /** What set-up would install at this commit. */
  used: Lines;
  /** In other files, extras and groups, such as those for the docs. */
  spare: Lines;
  /** The extras and groups among those used. */
  extras: string[];
  /** The files that were read. */
  paths: string[];
}

export function pythonProjects({ packages }: Change): Package[] {
  return packages.filter((it) => it.ecosystem === "python" && it.installer);
}

/** Not so if forge.yml has its own `setup`, which may install from any manifest. */
export function isSetUpAsDetected({ dir, install }: Package, { setup }: Change): boolean {
  return inFolder(dir, install).every((it) => setup.includes(it));
}

/** The words of set-up's commands, among which are the packages that it installs by name. */
export function setUpWords({ setup }: Change): string[] {
  return setup.flatMap((it) => it.match(/(?:\[[^\]\s]*\]|[^\s'"&|;()])+/g) ?? []);
}

export async function askedFor(owner: Package, tree: Tree, change: Change): Promise<Asked> {
  const { dir, installer } = owner;
  const projects = pythonProjects(change);
  const [used, spare] = [noLines(), noLines()];
  const read = new Set<string>();
  const words = setUpWords(change);
  const chosen = new Set([
    ...words.flatMap(extrasOf),
    ...words.filter((_, at) => /^--(?:group|extra)$/.test(words[at - 1] ?? "")),
  ]);
  const paths = new Set<string>();
  const isInstalled = installer !== "pip" || owner.install.some((it) => it.includes(" -e "));

  async function take(line: string, from: string, into: Lines, kind: keyof Lines): Promise<void> {
    const [, short, r, c, file] = INCLUDE.exec(line) ?? [];
    const path = file && posix.join(from, file);
    if (path && tree.has(path)) {
      await takeFile(path, into, (short ?? r ?? c) === "c" ? "constraints" : "requirements");
    } else if (OWN_EXTRAS.test(line) && (isInstalled || line.startsWith(".["))) {
      for (const extra of into === used ? extrasOf(line) : []) chosen.add(extra);
    } else {
      into[kind].push(line);
    }
  }

  async function takeFile(path: string, into: Lines, kind: keyof Lines): Promise<void> {
    if (read.has(`${kind} ${path}`)) return;
    read.add(`${kind} ${path}`);
    paths.add(path);

    const from = posix.dirname(path);
    const { lists } = declaredIn(path, await tree.text(path));
    const isProject = PROJECT_FILES.includes(posix.basename(path));
    const self = isProject && (await projectName(tree, from));
    const isUsed = ({ name, isGroup }: (typeof lists)[number]): boolean =>
      !name ||
      (path.endsWith(".toml")
        ? FOR_CHECKS.test(name)
        : USUAL_EXTRAS.includes(name) && tree.has(from, "setup.py")) ||
      chosen.has(name) ||
      (isGroup ? installer === "uv" : words.includes("--all-extras"));

    // One list may bring in another, by the project's own name.
    while (lists.length > 0) {
      const [list] = lists.splice(Math.max(lists.findIndex(isUsed), 0), 1);
      if (list?.name && into === used && isUsed(list)) chosen.add(list.name);

      for (const line of list?.lines ?? []) {
        const plain = self && nameOf(line) === self ? `.[${extrasOf(line)}]` : line;
        await take(plain, from, list && isUsed(list) ? into : spare, kind);
      }
    }
  }

  const own = tree.paths.filter(
    (it) => MAY_DECLARE.test(it) && isWithin(dir, it) && ownerOf(projects, it) === owner,
  );
  const projectFiles = own.filter((it) => PROJECT_FILES.includes(posix.basename(it)));

  if (installer === "pip") {
    const usual = requirementsFiles(own.map((it) => posix.relative(dir, it)));
    for (const name of usual) await takeFile(posix.join(dir, name), used, "requirements");
  }
  for (const [at, word] of words.entries()) {
    const [, short, r, c, file = ""] = INCLUDE.exec(`${word} ${words[at + 1]}`) ?? [];
    const path = [posix.join(dir, file), posix.normalize(file)].find((it) => own.includes(it));
    const kind = (short ?? r ?? c) === "c" ? "constraints" : "requirements";
    if (path && /\.(?:txt|in|pip|lock)$/.test(path)) await takeFile(path, used, kind);
  }
  for (const path of projectFiles) {
    const isMember = installer === "uv" && !isAside(path);
    if (isMember || posix.dirname(path) === dir) await takeFile(path, used, "requirements");
  }

  const changed = new Set(change.changed);
  const nested = projectFiles.filter(
    (it) => changed.has(it) && (it.endsWith(".toml") || !isAside(it)),
  );
  for (const path of [...nested, ...own.filter((it) => matchesAny(REQUIREMENTS_FILES, it))]) {
    if (!paths.has(path) && !CONSTRAINTS_FILE.test(path))
      await takeFile(path, spare, "requirements");
  }

  // CI may name a file of constraints that nothing here does. Or it is about something else entirely.
  const loose = noLines();
  for (const path of own.filter((it) => CONSTRAINTS_FILE.test(it) && !isAside(it))) {
    if (!paths.has(path)) await takeFile(path, loose, "constraints");
  }
  spare.constraints.push(...loose.constraints.filter(isFromTheIndex));

  return { used, spare, extras: [...chosen], paths: [...paths] };
}

function noLines(): Lines {
  return { requirements: [], constraints: [] };
}

async function projectName(tree: Tree, dir: string): Promise<string | undefined> {
  const [toml = "", ...others] = await Promise.all(PROJECT_FILES.map((it) => tree.text(dir, it)));
  const [name] = textsOf(valueAt(tomlOf(toml), "project", "name"));
  return nameOf(name ?? /\bname *= *["']?([\w.-]+)/.exec(others.join("\n"))?.[1] ?? "");
}

/** At set-up's commit, and at the change's. */
export async function askedBeforeAndAfter(owner: Package, change: Change): Promise<[Asked, Asked]> {
  return [await askedFor(owner, change.start, change), await askedFor(owner, change.now, change)];
}
