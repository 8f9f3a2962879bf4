import type { CommandResult } from "../sandbox/sandbox.js";
import { runWithServices } from "./service-data.js";
import type { Site } from "./site.js";
import type { Equipment, RunOptions } from "./workspace.js";

/** Runs a line of the project's or the model's in a checkout. */
export function runCommand(
  site: Site,
  { toolchains, env, services }: Equipment,
  command: string,
  { services: use = "fresh", ...options }: RunOptions,
): Promise<CommandResult> {
  const { sandbox } = site;
  const home = sandbox.locate(site.home);

  const request = {
    script: command,
    mounts: [site.work, site.home, site.temp, site.repository, ...site.borrowed],
    cwd: sandbox.locate(site.work),
    toolchains,
    programs: [
      ...[...sandbox.homeLayout.programs, ".local/bin"].map((it) => `${home}/${it}`),
      ...services.flatMap(({ programs }) => programs),
    ],
    env: {
      HOME: home,
      ...sandbox.homeLayout.env(home),
      ...Object.fromEntries(services.flatMap((it) => Object.entries(it.env))),
      ...env,
      TMPDIR: sandbox.locate(site.temp),
      // Otherwise git would, once .git is deleted, find a repository around the data directory.
      ...(sandbox.kind === "none" && { GIT_CEILING_DIRECTORIES: site.dir }),
    },
    ...options,
  };

  return services.length === 0 || use === "none"
    ? sandbox.run(request)
    : runWithServices(site, services, request, use === "kept");
}
