import { posix } from "node:path";
import { folderOf, foldersAbove } from "../shared/file-names.js";
import {
  type Declared,
  existing,
  first,
  type Imports,
  manifestStrings,
  packagesOf,
  type Resolver,
  type TreeFile,
} from "../shared/imports.js";

const MANIFEST = "package.json";
const SCRIPT_ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts"];
const SCRIPT_SUFFIXES = [...SCRIPT_ENDINGS, ...SCRIPT_ENDINGS.map((ending) => `/index${ending}`)];
const BUILD_FOLDER = /(?<=^|\/)(?:dist|build|lib|out)\/(?:(?:cjs|esm|types)\/)?/;

export const imports: Imports = {
  manifests: new Map([[MANIFEST, readManifest]]),
  unit: "file",
  createResolver,
};

function readManifest(text: string): Declared {
  const strings = manifestStrings(text, JSON.parse);
  return { module: strings("name")[0], imports: strings("source", "main", "exports", "bin") };
}

interface Index {
  paths: ReadonlySet<string>;
  /** By path. */
  manifests: ReadonlyMap<string, TreeFile>;
  /** Manifests by the name that they declare. */
  packages: ReadonlyMap<string, TreeFile>;
}

function createResolver(files: readonly TreeFile[], paths: ReadonlySet<string>): Resolver {
  const manifests = files.filter(({ format }) => format === MANIFEST);
  const index: Index = {
    paths,
    manifests: new Map(manifests.map((file) => [file.path, file])),
    packages: packagesOf(manifests, MANIFEST),
  };

  return ({ path, format }, name) =>
    format === MANIFEST
      ? script(index, posix.join(folderOf(path), name))
      : scriptImport(index, path, name);
}

function scriptImport(index: Index, from: string, name: string): string | undefined {
  if (name.startsWith(".")) return script(index, posix.join(folderOf(from), name));

  const inFolder = (folder: string, rest: string): string | undefined =>
    script(index, `${folder}src/${rest}`) ?? script(index, folder + rest);
  if (/^[@~]\//.test(name)) return first(foldersAbove(from), (it) => inFolder(it, name.slice(2)));

  const parts = name.split("/");
  const packageName = parts.splice(0, name.startsWith("@") ? 2 : 1).join("/");
  const manifest = index.packages.get(packageName);
  if (!manifest) return undefined;

  const folder = folderOf(manifest.path);
  return parts.length > 0 ? inFolder(folder, parts.join("/")) : script(index, folder);
}

/** A folder stands for its package's entry, and a built file for its source. */
function script(index: Index, path: string): string | undefined {
  if (index.paths.has(path)) return path;

  const base = path.replace(/(?:\.d)?\.[cm]?[jt]sx?$|\/$/, "");
  const folder = base === "." || base === "" ? "" : `${base}/`;
  const manifest = index.manifests.get(folder + MANIFEST);
  const named = (each: string): string | undefined =>
    existing(index.paths, each, SCRIPT_SUFFIXES) ??
    existing(index.paths, each.replace(BUILD_FOLDER, "src/"), SCRIPT_SUFFIXES);
  if (!manifest) return named(base);

  const entries = [...(manifest.declared?.imports ?? []), "index", "src/index"];
  return first(entries, (entry) => named(posix.join(folder, entry).replace(/\.[cm]?[jt]sx?$/, "")));
}
