import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { folderOf, foldersAbove, nameOf } from "../shared/file-names.js";
import {
  type Declared,
  existing,
  first,
  type Imports,
  manifestStrings,
  packagesOf,
  prefixes,
  type Resolver,
  type TreeFile,
} from "../shared/imports.js";

const MANIFEST = "Cargo.toml";

export const imports: Imports = {
  manifests: new Map([[MANIFEST, readManifest]]),
  unit: "file",
  createResolver,
};

function readManifest(text: string): Declared {
  const strings = manifestStrings(text, parseToml);

  return {
    module: strings("lib.name", "package.name")[0]?.replaceAll("-", "_"),
    imports: [strings("lib.path")[0] ?? "src/lib.rs"],
  };
}

interface Index {
  paths: ReadonlySet<string>;
  /** Manifests by the name that they declare. */
  crates: ReadonlyMap<string, TreeFile>;
}

function createResolver(files: readonly TreeFile[], paths: ReadonlySet<string>): Resolver {
  const index: Index = { paths, crates: packagesOf(files, MANIFEST) };

  return ({ path, format }, name) =>
    format === MANIFEST
      ? existing(paths, posix.join(folderOf(path), name), [""])
      : resolve(index, path, name);
}

function resolve(index: Index, from: string, name: string): string | undefined {
  const [head = "", ...parts] = name.split("::");
  const isRoot = /^(?:mod|lib|main)\.rs$/.test(nameOf(from));
  const own = isRoot ? folderOf(from) : `${from.slice(0, -".rs".length)}/`;
  const crate = index.crates.get(head);

  let folder: string | undefined = own;
  if (head === "crate") {
    folder = foldersAbove(from).find((it) => existing(index.paths, it, ["lib.rs", "main.rs"]));
  } else if (head === "super") {
    for (folder = folderOf(own); parts[0] === "super"; parts.shift()) folder = folderOf(folder);
  } else if (crate) {
    folder = `${folderOf(crate.path)}src/`;
  } else if (head !== "self") {
    parts.unshift(head);
  }
  if (folder === undefined) return undefined;

  const module = first(prefixes(parts, "/"), (it) =>
    existing(index.paths, folder + it, [".rs", "/mod.rs"]),
  );
  if (module || folder === own) return module;
  return existing(index.paths, folder.slice(0, -1), [".rs", "/mod.rs", "/lib.rs", "/main.rs"]);
}
