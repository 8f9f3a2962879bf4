import { UserError } from "../domain/errors.js";
import { bubblewrapSandbox } from "./bubblewrap.js";
import { toolchainFinder } from "./installed.js";
import { withoutPlaceholders } from "./logins.js";
import { findBubblewrap, probe } from "./probe.js";
import { loginsOf, type Registries } from "./registries.js";
import type { Confinement, Sandbox } from "./sandbox.js";
import { describeSystem, pathInside } from "./system-view.js";
import type { Tooling } from "./tooling.js";
import { unconfinedSandbox } from "./unconfined.js";

export interface SandboxOptions {
  kind: Sandbox["kind"];
  /** Without them, a command with `network` reaches nothing. */
  registries?: Registries;
  /** Files and directories that no command may see. They need not exist yet. */
  privatePaths?: string[];
  /** Where to look for toolchains, besides the version managers' folders. */
  toolchainFolders?: string[];
}

/** A sandbox that has just run a command, or a `UserError` that says what stands in the way. */
export async function startSandbox(tooling: Tooling, options: SandboxOptions): Promise<Sandbox> {
  const { kind, registries = { hosts: [], env: {} }, privatePaths = [] } = options;
  const confinement =
    kind === "none"
      ? unconfinedSandbox(registries, tooling)
      : await confined(registries, tooling, privatePaths);

  const folders = options.toolchainFolders ?? [];
  const toolchains = toolchainFinder(tooling.tools, { env: process.env, folders, privatePaths });
  const homeFiles = registries.homeFiles ?? {};
  const sandbox: Sandbox = {
    ...confinement,
    toolchains,
    homeFiles,
    homeLayout: tooling.home,
    publishable: (lockfile, committed) =>
      withoutPlaceholders(loginsOf(registries), lockfile, committed),
  };

  await probe(sandbox);
  return sandbox;
}

async function confined(
  registries: Registries,
  tooling: Tooling,
  privatePaths: string[],
): Promise<Confinement> {
  const bwrap = await findBubblewrap();
  const system = describeSystem(tooling.commands);
  const exposed = privatePaths.find((path) => pathInside(system.binds, path) !== undefined);

  if (exposed !== undefined) {
    throw new UserError(
      `Sandboxed commands could read ${exposed}, because they see /usr, the system's libraries ` +
        "and Node's: move it elsewhere, such as under /var/lib or a home directory.",
    );
  }
  return bubblewrapSandbox(bwrap, system, registries, tooling);
}
