import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Mount, Toolchain } from "./sandbox.js";
import { pathInside, type SystemView } from "./system-view.js";
import type { Tool } from "./tooling.js";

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
  tools: readonly Tool[],
  toolchains: readonly Toolchain[] = [],
  system?: SystemView,
): ToolchainView {
  const view: ToolchainView = { mounts: [], programs: [], env: {} };

  for (const { tool: name, root } of toolchains) {
    const tool = tools.find((it) => it.name === name);
    if (!tool) throw new Error(`No ecosystem has a tool named ${name}.`);
    if (root === undefined) continue;

    // At its own path where possible: a tool built from source may find its library only there.
    const visible = system ? pathInside(system.binds, root) : root;
    const inside = visible ?? (TAKEN.test(root) ? `/opt/toolchain-${name}` : root);
    const parts = visible ? [] : tool.parts;

    for (const part of parts.filter((it) => existsSync(join(root, it)))) {
      view.mounts.push({ source: join(root, part), target: join(inside, part), writable: false });
    }
    view.programs.push(join(inside, "bin"));
    for (const variable of tool.rootVariables) view.env[variable] = inside;
  }
  return view;
}
