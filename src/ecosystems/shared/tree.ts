import { posix } from "node:path";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { z } from "zod";
import { decodeText } from "../../text/decode.js";
import type { History } from "../../workspace/workspace.js";

const MOST_PACKAGES = 200;

/** Manifests in these folders describe samples and other people's code, not the project. */
const ASIDE =
  /(?:^|\/)(?:\.[^/]+|_*(?:tests?|fixtures?)_*|testdata|e2e|examples?|samples?|demos?|docs?|website|bench(?:es|marks?)?|fuzz|templates?|playgrounds?|vendor|third[_-]party|node_modules)\//;

/** A commit's files, as detection reads them. */
export interface Tree {
  paths: readonly string[];
  has(...parts: string[]): boolean;
  /** Empty for a file that is not there. */
  text(...parts: string[]): Promise<string>;
}

export async function readTree(history: History, commit: string): Promise<Tree> {
  const paths = (await history.listFiles(commit)).map(({ path }) => path);
  const known = new Set(paths);
  const texts = new Map<string, Promise<string>>();

  async function read(path: string): Promise<string> {
    const bytes = known.has(path) && (await history.readFile(commit, path));
    return bytes ? decodeText(bytes) : "";
  }

  return {
    paths,
    has: (...parts) => known.has(posix.join(...parts)),
    text(...parts) {
      const path = posix.join(...parts);
      const text = texts.get(path) ?? read(path);
      texts.set(path, text);
      return text;
    },
  };
}

export function isAside(path: string): boolean {
  return ASIDE.test(path);
}

/** The project's folders that hold a file of one of these names, outer ones first. */
export function foldersWith(tree: Tree, ...names: string[]): string[] {
  const found = tree.paths.filter((it) => names.includes(posix.basename(it)) && !isAside(it));
  const depth = (dir: string): number => (dir === "." ? 0 : dir.split("/").length);

  return [...new Set(found.map(posix.dirname))]
    .sort((a, b) => depth(a) - depth(b))
    .slice(0, MOST_PACKAGES);
}

/** A broken file reads as empty: the package manager's own complaint explains it best. */
export function tomlOf(text: string): unknown {
  try {
    return parseToml(text);
  } catch {
    return {};
  }
}

export function yamlOf(text: string): unknown {
  try {
    return parseYaml(text, { logLevel: "error" });
  } catch {
    return {};
  }
}

/** The value below these keys of parsed JSON, TOML or YAML. */
export function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => tableOf(value)[key], data);
}

export function tableOf(value: unknown): Record<string, unknown> {
  return z.record(z.string(), z.unknown()).catch({}).parse(value);
}

/** The texts in a list, or the one text. */
export function textsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}
