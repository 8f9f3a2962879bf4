import { parse as parseToml } from "smol-toml";
import { MAX_IMPORT_LENGTH, type Manifest } from "./facts.js";

const MAX_ENTRIES = 50;

/** The name by which others import the manifest's folder, and the entry points that it names. */
export function readManifest(
  manifest: Manifest,
  text: string,
): { module?: string; imports: string[] } {
  if (manifest === "go.mod") return { module: /^module "?([^\s"]+)/m.exec(text)?.[1], imports: [] };

  const data = parse(manifest, text);
  const strings = (...keys: string[]): string[] =>
    keys.flatMap((key) => stringsIn(key.split(".").reduce(field, data))).slice(0, MAX_ENTRIES);

  switch (manifest) {
    case "package.json":
      return { module: strings("name")[0], imports: strings("source", "main", "exports", "bin") };
    case "Cargo.toml":
      return {
        module: strings("lib.name", "package.name")[0]?.replaceAll("-", "_"),
        imports: [strings("lib.path")[0] ?? "src/lib.rs"],
      };
    case "pyproject.toml":
      return { imports: strings("project.scripts", "tool.poetry.scripts") };
  }
}

function parse(manifest: Manifest, text: string): unknown {
  try {
    return manifest === "package.json" ? JSON.parse(text) : parseToml(text);
  } catch {
    // The project's own checks will say what is wrong with it.
    return undefined;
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
