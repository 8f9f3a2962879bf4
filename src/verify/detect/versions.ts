import { posix } from "node:path";
import semver from "semver";
import type { ToolName } from "../../sandbox/toolchains.js";
import type { Requirement } from "./package.js";
import { type Tree, textsOf, tomlOf, valueAt } from "./tree.js";

const VERSION_FILES: Record<ToolName, string[]> = {
  node: [".nvmrc", ".node-version"],
  python: [".python-version"],
  go: [".go-version"],
  rust: ["rust-toolchain.toml", "rust-toolchain"],
  java: [".java-version"],
  maven: [],
};

const ASDF_NAMES: Partial<Record<ToolName, string>> = { node: "nodejs", go: "golang" };

/** A named version, or failing that another of its release line. A name such as `lts/*` is any. */
export function pinned(tool: ToolName, text: string, source: string): Requirement | undefined {
  const asked = `${text} (${source})`;
  if (tool === "rust" && /^(?:nightly|beta)/.test(text)) {
    return { tool, ranges: [text.startsWith("beta") ? "beta" : "nightly"], asked };
  }
  if (/^[<>^~]/.test(text)) return inRange(tool, text, source);

  const digits = /\d+(?:\.\d+){0,2}/.exec(text)?.[0];
  if (!digits) return undefined;

  const version = tool === "java" ? digits.replace(/^1\./, "") : digits;
  const line = version.split(".").slice(0, tool === "node" || tool === "java" ? 1 : 2);
  return { tool, ranges: [version, line.join(".")], asked };
}

export function inRange(tool: ToolName, range: string, source: string): Requirement | undefined {
  if (!range || !semver.validRange(range)) return undefined;
  return { tool, ranges: [range], asked: `${range} (${source})` };
}

/** A version file in the folder or at the root wins over what the manifest allows. */
export async function requirement(
  tree: Tree,
  dir: string,
  tool: ToolName,
  fromManifest?: Requirement,
): Promise<Requirement> {
  for (const folder of new Set([dir, "."])) {
    for (const name of [...VERSION_FILES[tool], "mise.toml", ".mise.toml", ".tool-versions"]) {
      const version = versionIn(name, await tree.text(folder, name), tool);
      const found = version && pinned(tool, version.slice(0, 50), posix.join(folder, name));
      if (found) return found;
    }
  }
  return fromManifest ?? { tool, ranges: [] };
}

function versionIn(name: string, text: string, tool: ToolName): string | undefined {
  if (name.endsWith("mise.toml")) return textsOf(valueAt(tomlOf(text), "tools", tool))[0];
  if (text.includes("[toolchain]"))
    return textsOf(valueAt(tomlOf(text), "toolchain", "channel"))[0];

  const rows = text.split("\n").map((line) => line.trim().split(/\s+/));
  if (name !== ".tool-versions") return rows.find(([word]) => word && !word.startsWith("#"))?.[0];
  return rows.find(([word]) => word === tool || word === ASDF_NAMES[tool])?.[1];
}
