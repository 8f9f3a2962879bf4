import { titleOf } from "../shared/file-names.js";
import { first, type Imports, prefixes, type Resolver, type TreeFile } from "../shared/imports.js";

export const imports: Imports = { manifests: new Map(), unit: "file", createResolver };

function createResolver(files: readonly TreeFile[]): Resolver {
  const classes = new Map<string, string>();

  for (const { path, format, declared } of files) {
    if (format === "java" && declared?.module)
      classes.set(`${declared.module}.${titleOf(path)}`, path);
  }
  return (_from, name) => first(prefixes(name.split("."), "."), (prefix) => classes.get(prefix));
}
