// From an import as written to a path in the tree. No compiler settings are read.

export const MAX_IMPORT_LENGTH = 300;
const MAX_ENTRIES = 50;

/** What a file's text says of its place among the others. */
export interface Declared {
  /** As written in the file. For a manifest, the entry points that it names. */
  imports: string[];
  /** The package that a file is in, or the name that a manifest gives to its folder. */
  module?: string;
}

export interface TreeFile {
  path: string;
  /** The name of its grammar, or its own name if it is a manifest. */
  format: string | undefined;
  /** Code that ships, as opposed to tests, examples and copies of other projects. */
  isSource: boolean;
  /** Undefined for a file that was not read. */
  declared: Declared | undefined;
}

/** Gives a file's path, a folder's where folders are imported, or undefined outside the tree. */
export type Resolver = (
  from: Pick<TreeFile, "path" | "format">,
  name: string,
) => string | undefined;

export interface Imports {
  /** Readers for the manifests that name a package or its entry points, by file name. */
  manifests: ReadonlyMap<string, (text: string) => Declared>;
  /** What an import names. */
  unit: "file" | "folder";
  /** It is given the whole tree, and asked only about its own ecosystem's files. */
  createResolver(files: readonly TreeFile[], paths: ReadonlySet<string>): Resolver;
}

/** The manifests of one format, by the name that they declare. */
export function packagesOf(files: readonly TreeFile[], manifest: string): Map<string, TreeFile> {
  const packages = new Map<string, TreeFile>();

  for (const file of files) {
    if (file.format === manifest && file.declared?.module) packages.set(file.declared.module, file);
  }
  return packages;
}

export function existing(
  paths: ReadonlySet<string>,
  base: string,
  suffixes: readonly string[],
): string | undefined {
  const suffix = suffixes.find((each) => paths.has(base + each));
  return suffix === undefined ? undefined : base + suffix;
}

/** Longest first. */
export function prefixes(parts: readonly string[], separator: string): string[] {
  return parts.map((_, cut) => parts.slice(0, parts.length - cut).join(separator));
}

export function first(
  options: readonly string[],
  attempt: (option: string) => string | undefined,
): string | undefined {
  for (const option of options) {
    const found = attempt(option);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Gives the strings under a manifest's dotted keys, and none if it cannot be parsed. */
export function manifestStrings(
  text: string,
  parse: (text: string) => unknown,
): (...keys: string[]) => string[] {
  try {
    const data = parse(text);
    return (...keys) =>
      keys.flatMap((key) => stringsIn(key.split(".").reduce(field, data))).slice(0, MAX_ENTRIES);
  } catch {
    // The project's own checks will say what is wrong with it.
    return () => [];
  }
}

function field(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined;
}

function stringsIn(value: unknown, depth = 0): string[] {
  if (typeof value === "string") return value.length > MAX_IMPORT_LENGTH ? [] : [value];
  if (typeof value !== "object" || value === null || depth > 4) return [];
  return Object.values(value).flatMap((inner) => stringsIn(inner, depth + 1));
}
