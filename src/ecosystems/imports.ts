// Who imports what. `readSource` gives each file's imports as written.
import { ecosystemOfFormat, grammarOf } from "./formats.js";
import { ECOSYSTEMS } from "./index.js";
import type { Ecosystem } from "./shared/ecosystem.js";
import { folderOf } from "./shared/file-names.js";
import { MAX_IMPORT_LENGTH, type Resolver, type TreeFile } from "./shared/imports.js";

export function createResolver(files: readonly TreeFile[]): Resolver {
  const paths = new Set(files.map(({ path }) => path));
  const resolvers = new Map<Ecosystem | undefined, Resolver>(
    ECOSYSTEMS.map((ecosystem) => [ecosystem, ecosystem.imports.createResolver(files, paths)]),
  );

  return (from, name) =>
    name.length > MAX_IMPORT_LENGTH
      ? undefined
      : resolvers.get(ecosystemOfFormat(from.format))?.(from, name);
}

/** What an import of this file resolves to: the file, or its folder. */
export function importedUnitOf(path: string): string {
  const unit = ecosystemOfFormat(grammarOf(path)?.name)?.imports.unit;
  return unit === "folder" ? folderOf(path) || "./" : path;
}
