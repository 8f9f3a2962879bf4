import { posix } from "node:path";
import { isLockfile } from "../changes/file-kinds.js";
import { observe } from "../verify/command.js";
import { quote } from "../verify/detect/package.js";
import { ecosystemOf } from "../verify/environment/manifests.js";
import { parseManifest } from "../verify/manifest.js";
import { inFreshCheckout, type Verifier } from "../verify/proof/bench.js";

/**
 * Where set-up has installed a published copy of one of the project's own Node packages, as its
 * tools may ask for. Without a lockfile that is today's release, which can hold the fix.
 */
export async function findOwnRelease(
  verifier: Verifier,
  commit: string,
): Promise<string | undefined> {
  const { project, workspace } = verifier;
  const packages = project.packages.filter(({ ecosystem }) => ecosystem === "node");
  const files = await workspace.history.listFiles(commit);
  if (files.some(({ path }) => isLockfile(path) && ecosystemOf(path) === "node")) return undefined;

  for (const { dir } of packages) {
    const manifest = await workspace.history.readFile(commit, posix.join(dir, "package.json"));
    const name = parseManifest(manifest)?.name;
    if (typeof name !== "string") continue;

    // A workspace's link to its member is no folder.
    const search = `find . -type d -path ${quote(`*/node_modules/${name}`)} -print -quit`;
    const { record } = await inFreshCheckout(verifier, commit, (checkout) =>
      observe(verifier, checkout, search),
    );
    if (record.output.startsWith("./")) return record.output.slice(2);
  }
  return undefined;
}
