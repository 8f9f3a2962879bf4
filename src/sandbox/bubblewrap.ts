import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { minimalEnv, OFFLINE_ENV, SYSTEM_PATH } from "./environment.js";
import { launchCommand } from "./launcher.js";
import { type Network, openBridgedNetwork } from "./network.js";
import { commandLine, DATA_FD, REPORT_FD } from "./process.js";
import type { Registries } from "./registries.js";
import type { CommandRequest, CommandResult, Confinement, Mount } from "./sandbox.js";
import type { SystemView } from "./system-view.js";
import { viewToolchains } from "./toolchains.js";

const GIB = 1024 ** 3;
const HOSTNAME = "forge";
const HOSTS_FILE = `127.0.0.1 localhost ${HOSTNAME}\n::1 localhost\n`;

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
): Confinement {
  function argumentsFor(request: CommandRequest, network: Network | undefined): string[] {
    const tools = viewToolchains(request.toolchains, system);
    const baseEnv = minimalEnv({
      programs: [
        ...(request.programs ?? []),
        ...tools.programs,
        dirname(system.node),
        ...SYSTEM_PATH,
      ],
      temp: "/tmp",
      nodePrefix: dirname(dirname(system.node)),
    });
    const networkEnv = network?.env ?? OFFLINE_ENV;
    const env = { ...baseEnv, ...tools.env, ...registries.env, ...networkEnv, ...request.env };

    return [
      ...isolationOptions(bwrap),
      ...fileOptions(bwrap, system, [
        ...tools.mounts,
        ...request.mounts,
        ...(network?.mounts ?? []),
      ]),
      ...Object.entries(env).flatMap(([name, value]) => ["--setenv", name, value]),
      ...["--chdir", request.cwd, "--info-fd", String(REPORT_FD), "--"],
      ...resourceLimits(),
      ...commandLine(request, network?.prelude),
    ];
  }

  async function run(request: CommandRequest): Promise<CommandResult> {
    const network = request.network ? await openBridgedNetwork(registries, system.node) : undefined;

    try {
      // bubblewrap's own environment is readable inside, in /proc/1/environ, even with --clearenv.
      const argv = [bwrap.path, ...argumentsFor(request, network)];
      const launch = { argv, cwd: "/", env: {}, data: HOSTS_FILE };
      const { report, ...result } = await launchCommand(launch, request);

      await namespaceEnded(report);
      return { ...result, refusedHosts: network?.refusedHosts() ?? [] };
    } finally {
      await network?.close();
    }
  }

  return { kind: "bubblewrap", locate: (mount) => mount.target, run };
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
