import { isLockfile, isSourcePath } from "../changes/file-kinds.js";
import { isTestPath } from "../changes/test-path.js";
import type { Format, Grammar, Manifest } from "./facts.js";

export type Role = "source" | "test" | "example" | "docs" | "config" | "generated" | "other";

const GRAMMARS: ReadonlyMap<string, Grammar> = new Map([
  ["ts", "typescript"],
  ["mts", "typescript"],
  ["cts", "typescript"],
  ["tsx", "tsx"],
  ["js", "javascript"],
  ["jsx", "javascript"],
  ["mjs", "javascript"],
  ["cjs", "javascript"],
  ["py", "python"],
  ["pyi", "python"],
  ["go", "go"],
  ["rs", "rust"],
  ["java", "java"],
]);
const MANIFESTS: readonly Manifest[] = ["package.json", "pyproject.toml", "Cargo.toml", "go.mod"];

const GENERATED =
  /(?:^|\/)(?:node_modules|_?vendor|third_party|dist)\/|\.min\.\w+$|\.pb\.go$|_pb2\.py$|(?:^|\/)go\.sum$/;
const EXAMPLE = /^(?:[^/]+\/){0,2}(?:examples?|benches|benchmarks?)\//;
const DOCS = /^docs?\/|\.(?:mdx?|rst|adoc|txt)$|(?:^|\/)LICEN[CS]E$/;
const CONFIG =
  /(?:^|\/)(?:\.|(?:Makefile|Dockerfile|go\.mod|pom\.xml)$)|\.(?:jsonc?|ya?ml|toml|ini|cfg|gradle|kts|properties)$|\.config\.\w+$|requirements[\w-]{0,20}\.txt$/;
const OTHER_CODE = /\.(?:d\.[cm]?ts|pyi|sh|sql|s?css|html|proto|zig|hs|ml|clj|erl|pl|m)$/;

export function roleOf(path: string): Role {
  if (GENERATED.test(path) || isLockfile(path)) return "generated";
  if (isTestPath(path)) return "test";
  if (EXAMPLE.test(path)) return "example";
  if (isSourcePath(path)) return "source";
  if (CONFIG.test(path)) return "config";
  if (DOCS.test(path)) return "docs";
  return OTHER_CODE.test(path) ? "source" : "other";
}

/** Undefined for a file that is not worth reading. */
export function formatOf(path: string, role: Role): Format | undefined {
  if (role === "generated") return undefined;

  const name = nameOf(path);
  const dot = name.lastIndexOf(".");
  const grammar = dot > 0 ? GRAMMARS.get(name.slice(dot + 1)) : undefined;
  if (grammar) return grammar;

  if (role === "config") return MANIFESTS.find((manifest) => manifest === name);
  return role === "source" || (role === "test" && isTestPath(name)) ? "words" : undefined;
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** With its final slash, or "" for the root. Also gives the parent of such a folder. */
export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}

/** What people call a file: its name without the extension, or its folder's name for an index. */
export function titleOf(path: string): string {
  const title = nameOf(path).replace(/(?<=.)\.\w+$/, "");
  const isIndex = /^(?:index|__init__|mod)(?:\.test|\.spec)?$/.test(title);
  return (isIndex && nameOf(folderOf(path).slice(0, -1))) || title;
}
