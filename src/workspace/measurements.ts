import { createHash } from "node:crypto";
import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Sandbox } from "../sandbox/sandbox.js";
import { ignoreMissing, listIfPresent, readIfPresent, replaceFile } from "./disk.js";
import type { Measurements } from "./workspace.js";

const KEPT_MS = 7 * 24 * 3_600_000;

/** One file for each, in a folder that all repositories share. */
export function openMeasurements(
  dir: string,
  { kind }: Pick<Sandbox, "kind">,
  repositoryKey: string,
  runId: string,
): Measurements {
  function pathOf(key: string, shared: boolean): string {
    // Unconfined, any command could write here, so no run relies on another's.
    const owner = shared && kind !== "none" ? null : runId;
    const identity = JSON.stringify([repositoryKey, owner, key, process.arch, kind]);
    return join(dir, createHash("sha256").update(identity).digest("hex"));
  }

  return {
    read: async (key) =>
      (await readIfPresent(pathOf(key, false))) ?? readIfPresent(pathOf(key, true)),

    async write(key, text, { shared }) {
      await removeOld(dir);
      await replaceFile(pathOf(key, shared), text);
    },
  };
}

async function removeOld(dir: string): Promise<void> {
  for (const name of await listIfPresent(dir)) {
    const file = await stat(join(dir, name)).catch(ignoreMissing);
    if (file && file.mtimeMs < Date.now() - KEPT_MS) await rm(join(dir, name), { force: true });
  }
}
