// A checkout's servers. Each command starts its own, on a copy of the checkout's data.
import { randomBytes } from "node:crypto";
import { mkdir, rename } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import type { CommandRequest, CommandResult, Mount } from "../sandbox/sandbox.js";
import { removeDirectory } from "./disk.js";
import { requireSuccess, type Site } from "./site.js";
import type { Service } from "./workspace.js";

const TARGET = "/forge/services";
const CREATE_TIMEOUT_MS = 5 * 60_000;

export function serviceDataOf(site: Site): string {
  return join(site.dir, "services");
}

/** A copy of the donor's data, or else that of servers which have never been used. */
export async function createServiceData(
  site: Site,
  services: readonly Service[],
  donorData: string | undefined,
): Promise<void> {
  if (services.length === 0) return;
  if (donorData) return copy(donorData, serviceDataOf(site));

  await mkdir(serviceDataOf(site));
  const result = await site.sandbox.run({
    script: scriptOf(services, ({ name, create }) => `mkdir ${name}; cd ${name}\n${create}`),
    mounts: [mountOf(serviceDataOf(site))],
    cwd: TARGET,
    asNobody: true,
    timeoutMs: CREATE_TIMEOUT_MS,
  });
  requireSuccess(result, `prepare ${services.map(({ name }) => name).join(" and ")}`);
}

/** With `keep`, later commands start from what this one stored. */
export async function runWithServices(
  site: Site,
  services: readonly Service[],
  request: CommandRequest,
  keep: boolean,
): Promise<CommandResult> {
  const data = join(site.dir, `services-${randomBytes(4).toString("hex")}`);
  const start = scriptOf(services, ({ name, start }) => `cd ${TARGET}/${name}\n${start}`);

  try {
    await copy(serviceDataOf(site), data);
    const result = await site.sandbox.run({
      ...request,
      mounts: [...request.mounts, mountOf(data)],
      prelude: start,
      asNobody: true,
      hostNames: services.flatMap(({ hostNames }) => hostNames),
    });

    if (keep && result.ending === "exited") {
      await removeDirectory(serviceDataOf(site));
      await rename(data, serviceDataOf(site));
    }
    return result;
  } finally {
    await removeDirectory(data);
  }
}

function scriptOf(services: readonly Service[], part: (service: Service) => string): string {
  return ["set -e", ...services.map((service) => `(\n${part(service)}\n)`)].join("\n");
}

function mountOf(source: string): Mount {
  return { source, target: TARGET, writable: true };
}

/** On the host: it follows no symlink, and no command ever runs on the original. */
async function copy(from: string, to: string): Promise<void> {
  await execa("cp", ["-a", "--reflink=auto", "--", from, to]);
}
