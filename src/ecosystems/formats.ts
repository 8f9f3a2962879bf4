// A file's format is the name of its grammar, or its own name if it is a manifest.
import type { Grammar } from "../syntax/grammar.js";
import { ECOSYSTEMS } from "./index.js";
import type { Ecosystem } from "./shared/ecosystem.js";
import { nameOf } from "./shared/file-names.js";

const GRAMMARS: ReadonlyMap<string, Grammar> = new Map(
  ECOSYSTEMS.flatMap(({ syntax }) => syntax.grammars).flatMap((grammar) =>
    grammar.extensions.map((extension) => [extension, grammar] as const),
  ),
);

const OWNERS: ReadonlyMap<string | undefined, Ecosystem> = new Map(
  ECOSYSTEMS.flatMap((ecosystem) =>
    [
      ...ecosystem.syntax.grammars.map(({ name }) => name),
      ...ecosystem.imports.manifests.keys(),
    ].map((format) => [format, ecosystem] as const),
  ),
);

export function grammarOf(path: string): Grammar | undefined {
  const name = nameOf(path);
  const dot = name.lastIndexOf(".");
  return dot > 0 ? GRAMMARS.get(name.slice(dot + 1)) : undefined;
}

export function manifestFormatOf(path: string): string | undefined {
  const name = nameOf(path);
  return OWNERS.get(name)?.imports.manifests.has(name) ? name : undefined;
}

export function ecosystemOfFormat(format: string | undefined): Ecosystem | undefined {
  return OWNERS.get(format);
}
