import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { minimalEnv, SYSTEM_PATH } from "./environment.js";
import { launchCommand } from "./launcher.js";
import { type Network, openBridgedNetwork } from "./network.js";
import { BASH, CLOSE_OURS, commandLine, DATA_FD, REPORT_FD, shellWord } from "./process.js";
import type { Registries } from "./registries.js";
import type { CommandRequest, CommandResult, Confinement, Mount } from "./sandbox.js";
import type { SystemView } from "./system-view.js";
import { viewToolchains } from "./toolchains.js";
import type { Tooling } from "./tooling.js";

const GIB = 1024 ** 3;
const HOSTNAME = "forge";
const NOBODY = "65534";

/** The installed bubblewrap, and which of the newer options it has. */
export interface Bubblewrap {
  path: string;
  canDisableUserns: boolean;
  canSizeTmpfs: boolean;
}

export function bubblewrapSandbox(
  bwrap: Bubblewrap,
  system: SystemView,
  registries: Registries,
  tooling: Tooling,
): Confinement {
  const { commands } = tooling;

  function argumentsFor(request: CommandRequest, network: Network | undefined): string[] {
    const tools = viewToolchains(tooling.tools, request.toolchains, system);
    const baseEnv = minimalEnv({
      programs: [
        ...(request.programs ?? []),
        ...tools.programs,
        dirname(system.node),
        ...SYSTEM_PATH,
      ],
      temp: "/tmp",
    });
    const toolEnv = { ...commands.env(dirname(dirname(system.node))), ...tools.env };
    const networkEnv = network?.env ?? commands.offlineEnv;
    const env = { ...baseEnv, ...toolEnv, ...registries.env, ...networkEnv, ...request.env };

    return [
      ...isolationOptions(bwrap),
      ...(request.asNobody ? ["--uid", NOBODY, "--gid", NOBODY] : []),
      ...fileOptions(bwrap, system, [
        ...tools.mounts,
        ...request.mounts,
        ...(network?.mounts ?? []),
      ]),
      ...Object.entries(env).flatMap(([name, value]) => ["--setenv", name, value]),
      ...["--chdir", request.cwd, "--info-fd", String(REPORT_FD), "--"],
      ...resourceLimits(),
      ...commandLine(request, preludeOf(request, network, system)),
    ];
  }

  async function run(request: CommandRequest): Promise<CommandResult> {
    const network = request.network
      ? await openBridgedNetwork(registries, commands, system.node)
      : undefined;

    try {
      // bubblewrap's own environment is readable inside, in /proc/1/environ, even with --clearenv.
      const argv = [bwrap.path, ...argumentsFor(request, network)];
      const launch = { argv, cwd: "/", env: {}, data: hostsFile(request) };
      const { report, ...result } = await launchCommand(launch, request);

      await namespaceEnded(report);
      return network?.explain(result) ?? { ...result, refusedHosts: [] };
    } finally {
      await network?.close();
    }
  }

  return { kind: "bubblewrap", locate: (mount) => mount.target, run };
}

function hostsFile({ hostNames = [] }: CommandRequest): string {
  return `127.0.0.1 ${["localhost", HOSTNAME, ...hostNames].join(" ")}\n::1 localhost\n`;
}

/** A server must not hold the descriptors on which Forge waits, nor go by the project's variables. */
function preludeOf(
  request: CommandRequest,
  network: Network | undefined,
  system: SystemView,
): string {
  const first = network?.prelude ?? ":";
  if (!request.prelude) return first;

  const path = [dirname(system.node), ...SYSTEM_PATH].join(":");
  const words = ["/usr/bin/env", "-i", `PATH=${path}`, "LANG=C.UTF-8", ...BASH, request.prelude];
  return `${first} && ${words.map(shellWord).join(" ")} < /dev/null ${CLOSE_OURS}`;
}

/** No --new-session: it would take the sandbox out of the process group that a timeout kills. */
function isolationOptions(bwrap: Bubblewrap): string[] {
  return [
    ...["--unshare-all", "--unshare-user", "--die-with-parent"],
    ...(bwrap.canDisableUserns ? ["--disable-userns"] : []),
    ...["--cap-drop", "ALL", "--hostname", HOSTNAME],
  ];
}

function fileOptions(bwrap: Bubblewrap, system: SystemView, mounts: readonly Mount[]): string[] {
  const tmpfs = (path: string, bytes: number): string[] =>
    bwrap.canSizeTmpfs ? ["--size", String(bytes), "--tmpfs", path] : ["--tmpfs", path];

  return [
    system.binds.map(({ source, target }) => ["--ro-bind", source, target]),
    system.links.map(({ path, pointsTo }) => ["--symlink", pointsTo, path]),
    system.masked.map((path) => ["--dev-bind", "/dev/null", path]),
    ["--file", String(DATA_FD), "/etc/hosts"],
    // When Forge is root, a fresh /proc lets a command change kernel settings without capabilities.
    ["--proc", "/proc", "--ro-bind", "/proc/sys", "/proc/sys"],
    ["--ro-bind-try", "/proc/sysrq-trigger", "/proc/sysrq-trigger"],
    ["--dev", "/dev", ...tmpfs("/dev/shm", GIB / 2)],
    mounts.some(({ target }) => target === "/tmp") ? [] : tmpfs("/tmp", 2 * GIB),
    mounts.map((mount) => [mount.writable ? "--bind" : "--ro-bind", mount.source, mount.target]),
    // Both are in memory, and would otherwise take half of it.
    ["--remount-ro", "/dev", "--remount-ro", "/"],
  ].flat(2);
}

/** --data, because a limit on address space (--as) breaks WebAssembly in Node. */
function resourceLimits(): string[] {
  // Threads count too, and test runners start a process per core.
  const threads = Math.max(512, 32 * availableParallelism());

  return [
    "/usr/bin/prlimit",
    ...[`--nproc=${threads}`, `--fsize=${2 * GIB}`, `--data=${4 * GIB}`, "--core=0", "--"],
  ];
}

/**
 * bubblewrap exits a moment before the processes inside do. The kernel lets the first of them
 * become a zombie only when all the others are gone. The wait is bounded, for a process that is
 * stuck in the kernel.
 */
async function namespaceEnded(report: string): Promise<void> {
  const pid = /"child-pid": *(\d+)/.exec(report)?.[1];
  if (pid === undefined) return;

  for (let delayMs = 1; delayMs < 10_000; delayMs *= 2) {
    const stat = await readFile(`/proc/${pid}/stat`, "utf8").catch(() => "");
    if (!/^\d+ \(bwrap\) [^ZX]/.test(stat)) return;
    await sleep(delayMs);
  }
}
