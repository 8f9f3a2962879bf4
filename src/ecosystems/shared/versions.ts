import { posix } from "node:path";
import semver from "semver";
import type { Requirement } from "./package.js";
import type { Runtime } from "./tool.js";
import { type Tree, textsOf, tomlOf, valueAt } from "./tree.js";

/** A named version, or failing that another of its release line. A name such as `lts/*` is any. */
export function pinned(tool: Runtime, text: string, source: string): Requirement | undefined {
  if (/^[<>^~]/.test(text)) return inRange(tool.name, text, source);

  const ranges = tool.rangesFor(text);
  return ranges.length > 0 ? { tool: tool.name, ranges, asked: `${text} (${source})` } : undefined;
}

export function inRange(tool: string, range: string, source: string): Requirement | undefined {
  if (!range || !semver.validRange(range)) return undefined;
  return { tool, ranges: [range], asked: `${range} (${source})` };
}

/** A version file in the folder or at the root wins over what the manifest allows. */
export async function requirement(
  tree: Tree,
  dir: string,
  tool: Runtime,
  fromManifest?: Requirement,
): Promise<Requirement> {
  for (const folder of new Set([dir, "."])) {
    for (const name of [...tool.versionFiles, "mise.toml", ".mise.toml", ".tool-versions"]) {
      const version = versionIn(name, await tree.text(folder, name), tool);
      const found = version && pinned(tool, version.slice(0, 50), posix.join(folder, name));
      if (found) return found;
    }
  }
  return fromManifest ?? { tool: tool.name, ranges: [] };
}

function versionIn(name: string, text: string, tool: Runtime): string | undefined {
  if (name.endsWith("mise.toml")) return textsOf(valueAt(tomlOf(text), "tools", tool.name))[0];
  if (text.includes("[toolchain]"))
    return textsOf(valueAt(tomlOf(text), "toolchain", "channel"))[0];

  const rows = text.split("\n").map((line) => line.trim().split(/\s+/));
  if (name !== ".tool-versions") return rows.find(([word]) => word && !word.startsWith("#"))?.[0];
  return rows.find(([word]) => word === tool.name || word === tool.asdfPlugin)?.[1];
}
