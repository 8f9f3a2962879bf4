import { posix } from "node:path";
import { folderOf } from "../shared/file-names.js";
import {
  type Declared,
  first,
  type Imports,
  packagesOf,
  prefixes,
  type Resolver,
  type TreeFile,
} from "../shared/imports.js";

const MANIFEST = "go.mod";

export const imports: Imports = {
  manifests: new Map([[MANIFEST, readManifest]]),
  unit: "folder",
  createResolver,
};

function readManifest(text: string): Declared {
  return { module: /^module "?([^\s"]+)/m.exec(text)?.[1], imports: [] };
}

function createResolver(files: readonly TreeFile[]): Resolver {
  const modules = packagesOf(files, MANIFEST);

  return (_from, name) =>
    first(prefixes(name.split("/"), "/"), (module) => {
      const manifest = modules.get(module);
      return manifest && posix.join(folderOf(manifest.path), `.${name.slice(module.length)}/`);
    });
}
