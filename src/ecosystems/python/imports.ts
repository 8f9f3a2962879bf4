import { parse as parseToml } from "smol-toml";
import { folderOf, foldersAbove, titleOf } from "../shared/file-names.js";
import {
  type Declared,
  existing,
  first,
  type Imports,
  manifestStrings,
  prefixes,
  type Resolver,
  type TreeFile,
} from "../shared/imports.js";

export const imports: Imports = {
  manifests: new Map([["pyproject.toml", readManifest]]),
  unit: "file",
  createResolver,
};

function readManifest(text: string): Declared {
  return { imports: manifestStrings(text, parseToml)("project.scripts", "tool.poetry.scripts") };
}

interface Index {
  paths: ReadonlySet<string>;
  /** The folder that holds each top-level package. */
  roots: ReadonlyMap<string, string>;
}

function createResolver(files: readonly TreeFile[], paths: ReadonlySet<string>): Resolver {
  const roots = new Map<string, string>();

  for (const { path, isSource } of files) {
    if (!isSource || !path.endsWith("/__init__.py")) continue;

    const root = folderOf(folderOf(path));
    if (!paths.has(`${root}__init__.py`)) roots.set(titleOf(path), root);
  }
  return ({ path }, name) => resolve({ paths, roots }, path, name.replace(":", "."));
}

function resolve(index: Index, from: string, name: string): string | undefined {
  const dots = name.search(/[^.]|$/);
  const parts = name.slice(dots).split(".");
  const above = foldersAbove(from);

  const roots =
    dots > 0
      ? above.slice(dots - 1, dots)
      : [
          index.roots.get(parts[0] ?? "") ?? "src/",
          ...above.filter((folder) => folder === "" || !index.paths.has(`${folder}__init__.py`)),
        ];
  // The last part may be a name inside the module.
  const modules = prefixes(parts, "/").slice(0, 2);

  return (
    first(modules, (it) =>
      first(roots, (root) => existing(index.paths, root + it, [".py", "/__init__.py"])),
    ) ??
    (dots > 0 ? first(roots, (root) => existing(index.paths, root, ["__init__.py"])) : undefined)
  );
}
