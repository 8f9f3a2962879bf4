import { ecosystemNamed } from "../ecosystems/index.js";
import { quote } from "../ecosystems/shared/package.js";
import { readTree } from "../ecosystems/shared/tree.js";
import { observe } from "../project/command.js";
import { inFreshCheckout } from "../proof/bench.js";
import type { Verifier } from "../proof/parts.js";

/**
 * Where set-up has installed a published copy of one of the project's own packages, as its
 * tools may ask for. Without a lockfile that is today's release, which can hold the fix.
 */
export async function findOwnRelease(
  verifier: Verifier,
  commit: string,
): Promise<string | undefined> {
  const { project, workspace } = verifier;
  const tree = await readTree(workspace.history, commit);
  const copies = await Promise.all(
    project.packages.map((it) =>
      ecosystemNamed(it.ecosystem).dependencies.publishedCopies(it, tree),
    ),
  );

  for (const path of copies.flat()) {
    // A workspace's link to its member is no folder.
    const search = `find . -type d -path ${quote(path)} -print -quit`;
    const { record } = await inFreshCheckout(verifier, commit, (checkout) =>
      observe(verifier, checkout, search),
    );
    if (record.output.startsWith("./")) return record.output.slice(2);
  }
  return undefined;
}
