import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Mount } from "./sandbox.js";
import { pathInside, type SystemView } from "./system-view.js";

export type ToolName = "node" | "python" | "go" | "rust" | "java" | "maven";

/** One installed version of a language's tools. */
export interface Toolchain {
  tool: ToolName;
  /** In semver's form. A Rust nightly is `1.90.0-nightly`. */
  version: string;
  /** The real path of the folder that holds `bin`. Absent for what is on every command's PATH. */
  root?: string;
}

/** Named parts only, where the root also holds settings that may have tokens in them. */
const PARTS: Partial<Record<ToolName, string[]>> = {
  node: ["bin", "lib", "include"],
  python: ["bin", "lib", "lib64", "include"],
  maven: ["bin", "boot", "lib", "conf/logging"],
};

/** Where commands write or Forge mounts. Nothing may be mounted below these. */
const TAKEN = /^\/(?:tmp|workspace|forge|home\/forge|run|dev)(?:\/|$)/;

export interface ToolchainView {
  mounts: Mount[];
  /** For the front of the PATH. */
  programs: string[];
  env: Record<string, string>;
}

/** How a command sees the toolchains. Without `system` it is unconfined, and needs no mounts. */
export function viewToolchains(
  toolchains: readonly Toolchain[] = [],
  system?: SystemView,
): ToolchainView {
  const view: ToolchainView = { mounts: [], programs: [], env: {} };

  for (const { tool, root } of toolchains) {
    if (root === undefined) continue;

    // At its own path where possible: a Python built from source finds its library only there.
    const visible = system ? pathInside(system.binds, root) : root;
    const inside = visible ?? (TAKEN.test(root) ? `/opt/toolchain-${tool}` : root);
    const parts = visible ? [] : (PARTS[tool] ?? ["."]);

    for (const part of parts.filter((it) => existsSync(join(root, it)))) {
      view.mounts.push({ source: join(root, part), target: join(inside, part), writable: false });
    }
    view.programs.push(join(inside, "bin"));
    if (tool === "java") view.env.JAVA_HOME = inside;
    if (tool === "node") view.env.npm_config_nodedir = inside;
  }
  return view;
}
