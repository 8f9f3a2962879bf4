import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { minimalEnv, nodePrefix, operatorPath, SYSTEM_PATH } from "./environment.js";
import { launchCommand } from "./launcher.js";
import { type Network, openLoopbackNetwork } from "./network.js";
import { commandLine } from "./process.js";
import type { Registries } from "./registries.js";
import type { CommandRequest, CommandResult, Confinement } from "./sandbox.js";
import { viewToolchains } from "./toolchains.js";
import type { Tooling } from "./tooling.js";

/**
 * Runs commands with a clean environment and ends their process group, but confines nothing: they
 * can read and reach whatever Forge can, and the allow-list binds only clients that use a proxy.
 */
export function unconfinedSandbox(registries: Registries, tooling: Tooling): Confinement {
  const { commands } = tooling;
  const systemPrograms = [dirname(process.execPath), ...operatorPath(process.env), ...SYSTEM_PATH];

  async function run(request: CommandRequest): Promise<CommandResult> {
    const scratch = await mkdtemp(join(tmpdir(), "forge-"));
    const temp = request.mounts.find(({ target }) => target === "/tmp")?.source ?? scratch;
    let network: Network | undefined;

    try {
      network = request.network ? await openLoopbackNetwork(registries, commands) : undefined;

      const tools = viewToolchains(tooling.tools, request.toolchains);
      const programs = [...(request.programs ?? []), ...tools.programs, ...systemPrograms];
      const baseEnv = { ...minimalEnv({ programs, temp }), ...commands.env(nodePrefix()) };
      const env = { ...baseEnv, ...tools.env, ...registries.env, ...network?.env, ...request.env };
      const launch = { argv: commandLine(request), cwd: request.cwd, env };
      const { report: _, ...result } = await launchCommand(launch, request);

      return network?.explain(result) ?? { ...result, refusedHosts: [] };
    } finally {
      await network?.close();
      // Files that a command made undeletable (Go's module cache) must not cost it its result.
      await rm(scratch, { recursive: true, force: true }).catch(() => {});
    }
  }

  return { kind: "none", locate: (mount) => mount.source, run };
}
