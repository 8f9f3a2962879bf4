// From an import as written to a path in the tree. No compiler settings are read.
import { posix } from "node:path";
import { MAX_IMPORT_LENGTH } from "./facts.js";
import type { MappedFile } from "./mapper.js";
import { folderOf, nameOf, titleOf } from "./roles.js";

const SCRIPT_ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts"];
const SCRIPT_SUFFIXES = [...SCRIPT_ENDINGS, ...SCRIPT_ENDINGS.map((ending) => `/index${ending}`)];
const BUILD_FOLDER = /(?<=^|\/)(?:dist|build|lib|out)\/(?:(?:cjs|esm|types)\/)?/;

interface Index {
  paths: ReadonlySet<string>;
  /** By path. */
  manifests: ReadonlyMap<string, MappedFile>;
  /** Manifests by their format and the name that they declare. */
  packages: ReadonlyMap<string, MappedFile>;
  /** Java files by qualified name. */
  classes: ReadonlyMap<string, string>;
  /** The folder that holds each top-level Python package. */
  pythonRoots: ReadonlyMap<string, string>;
}

/** Gives a file's path, a folder's for a Go package, or undefined for anything outside the tree. */
export type Resolver = (from: MappedFile, name: string) => string | undefined;

export function createResolver(files: readonly MappedFile[]): Resolver {
  const index = indexOf(files);

  return ({ path, format }, name) => {
    if (name.length > MAX_IMPORT_LENGTH) return undefined;

    switch (format) {
      case "typescript":
      case "tsx":
      case "javascript":
        return scriptImport(index, path, name);
      case "package.json":
        return script(index, posix.join(folderOf(path), name));
      case "python":
      case "pyproject.toml":
        return pythonImport(index, path, name.replace(":", "."));
      case "go":
        return goImport(index, name);
      case "rust":
        return rustImport(index, path, name);
      case "Cargo.toml":
        return existing(index, posix.join(folderOf(path), name), [""]);
      case "java":
        return first(prefixes(name.split("."), "."), (prefix) => index.classes.get(prefix));
      default:
        return undefined;
    }
  };
}

function indexOf(files: readonly MappedFile[]): Index {
  const paths = new Set(files.map(({ path }) => path));
  const manifests = new Map<string, MappedFile>();
  const packages = new Map<string, MappedFile>();
  const classes = new Map<string, string>();
  const pythonRoots = new Map<string, string>();

  for (const file of files) {
    const { path, format, facts } = file;
    if (format === "package.json") manifests.set(path, file);
    if (facts?.module && format === "java") classes.set(`${facts.module}.${titleOf(path)}`, path);
    else if (facts?.module) packages.set(`${format} ${facts.module}`, file);

    if (file.role === "source" && path.endsWith("/__init__.py")) {
      const root = folderOf(folderOf(path));
      if (!paths.has(`${root}__init__.py`)) pythonRoots.set(titleOf(path), root);
    }
  }
  return { paths, manifests, packages, classes, pythonRoots };
}

function scriptImport(index: Index, from: string, name: string): string | undefined {
  if (name.startsWith(".")) return script(index, posix.join(folderOf(from), name));

  const inFolder = (folder: string, rest: string): string | undefined =>
    script(index, `${folder}src/${rest}`) ?? script(index, folder + rest);
  if (/^[@~]\//.test(name)) return first(foldersAbove(from), (it) => inFolder(it, name.slice(2)));

  const parts = name.split("/");
  const packageName = parts.splice(0, name.startsWith("@") ? 2 : 1).join("/");
  const manifest = index.packages.get(`package.json ${packageName}`);
  if (!manifest) return undefined;

  const folder = folderOf(manifest.path);
  return parts.length > 0 ? inFolder(folder, parts.join("/")) : script(index, folder);
}

/** A folder stands for its package's entry, and a built file for its source. */
function script(index: Index, path: string): string | undefined {
  if (index.paths.has(path)) return path;

  const base = path.replace(/(?:\.d)?\.[cm]?[jt]sx?$|\/$/, "");
  const folder = base === "." || base === "" ? "" : `${base}/`;
  const manifest = index.manifests.get(`${folder}package.json`);
  const named = (each: string): string | undefined =>
    existing(index, each, SCRIPT_SUFFIXES) ??
    existing(index, each.replace(BUILD_FOLDER, "src/"), SCRIPT_SUFFIXES);
  if (!manifest) return named(base);

  const entries = [...(manifest.facts?.imports ?? []), "index", "src/index"];
  return first(entries, (entry) => named(posix.join(folder, entry).replace(/\.[cm]?[jt]sx?$/, "")));
}

function pythonImport(index: Index, from: string, name: string): string | undefined {
  const dots = name.search(/[^.]|$/);
  const parts = name.slice(dots).split(".");
  const above = foldersAbove(from);

  const roots =
    dots > 0
      ? above.slice(dots - 1, dots)
      : [
          index.pythonRoots.get(parts[0] ?? "") ?? "src/",
          ...above.filter((folder) => folder === "" || !index.paths.has(`${folder}__init__.py`)),
        ];
  // The last part may be a name inside the module.
  const modules = prefixes(parts, "/").slice(0, 2);

  return (
    first(modules, (it) =>
      first(roots, (root) => existing(index, root + it, [".py", "/__init__.py"])),
    ) ?? (dots > 0 ? first(roots, (root) => existing(index, root, ["__init__.py"])) : undefined)
  );
}

function goImport(index: Index, name: string): string | undefined {
  return first(prefixes(name.split("/"), "/"), (module) => {
    const manifest = index.packages.get(`go.mod ${module}`);
    return manifest && posix.join(folderOf(manifest.path), `.${name.slice(module.length)}/`);
  });
}

function rustImport(index: Index, from: string, name: string): string | undefined {
  const [head = "", ...parts] = name.split("::");
  const isRoot = /^(?:mod|lib|main)\.rs$/.test(nameOf(from));
  const own = isRoot ? folderOf(from) : `${from.slice(0, -".rs".length)}/`;
  const crate = index.packages.get(`Cargo.toml ${head}`);

  let folder: string | undefined = own;
  if (head === "crate") {
    folder = foldersAbove(from).find((it) => existing(index, it, ["lib.rs", "main.rs"]));
  } else if (head === "super") {
    for (folder = folderOf(own); parts[0] === "super"; parts.shift()) folder = folderOf(folder);
  } else if (crate) {
    folder = `${folderOf(crate.path)}src/`;
  } else if (head !== "self") {
    parts.unshift(head);
  }
  if (folder === undefined) return undefined;

  const module = first(prefixes(parts, "/"), (it) =>
    existing(index, folder + it, [".rs", "/mod.rs"]),
  );
  if (module || folder === own) return module;
  return existing(index, folder.slice(0, -1), [".rs", "/mod.rs", "/lib.rs", "/main.rs"]);
}

function existing(index: Index, base: string, suffixes: readonly string[]): string | undefined {
  const suffix = suffixes.find((each) => index.paths.has(base + each));
  return suffix === undefined ? undefined : base + suffix;
}

/** Longest first. */
function prefixes(parts: readonly string[], separator: string): string[] {
  return parts.map((_, cut) => parts.slice(0, parts.length - cut).join(separator));
}

/** Nearest first, ending with the root. */
function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  for (let folder = folderOf(path); folder !== ""; folders.push(folder)) folder = folderOf(folder);
  return folders;
}

function first(
  options: readonly string[],
  attempt: (option: string) => string | undefined,
): string | undefined {
  for (const option of options) {
    const found = attempt(option);
    if (found !== undefined) return found;
  }
  return undefined;
}
