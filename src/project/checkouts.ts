import type { CommandRecord } from "../domain/evidence.js";
import { inFolder } from "../ecosystems/shared/package.js";
import { lines } from "../text/words.js";
import type { Checkout, Donor } from "../workspace/workspace.js";
import { measureUntilFailure } from "./command.js";
import type { EnvironmentContext } from "./context.js";
import type { Supply } from "./project.js";
import { reinstallsFor, staleLockfiles, supplyFor } from "./supply.js";

type Supplied = Extract<Supply, { ok: true }>;

/**
 * A new checkout of `commit` with the dependencies that `manifests` asks for. If they cannot be had
 * as locked, its every command fails with the reason, so that nothing passes on the wrong ones. The
 * caller disposes of it. The project's own packages are installed as `code` describes them.
 */
export async function freshCheckout(
  context: EnvironmentContext,
  commit: string,
  manifests = commit,
  code = manifests,
): Promise<Checkout> {
  const supply = await supplyFor(context, manifests);
  const dependenciesFrom = supply.ok ? supply.donor : undefined;
  const checkout = await context.workspace.checkout(commit, { dependenciesFrom });

  const problem = supply.ok
    ? (mismatch(staleLockfiles(supply)) ??
      (code === manifests
        ? await rebuild(context, checkout, supply)
        : await rebuildAs(context, checkout, supply, { commit, code })))
    : supply.reason;
  if (problem === undefined) return checkout;

  const output = `Error: this commit's dependencies could not be installed. ${problem}`;
  const failure = { exitCode: 1, output, stdout: Buffer.alloc(0), refusedHosts: [], durationMs: 0 };
  return { ...checkout, run: async () => ({ ...failure, ending: "exited" }) };
}

/**
 * Gives a checkout in use the dependencies and lockfiles that `tree` needs, and says for the model
 * what happened. Undefined when there was nothing to do.
 */
export async function followManifests(
  context: EnvironmentContext,
  checkout: Checkout,
  tree: string,
): Promise<string | undefined> {
  const supply = await supplyFor(context, tree);
  if (!supply.ok) return notInstalled(supply.reason);
  if (supply.donor === context.pristine) return lines(...supply.notes) || undefined;

  const paths = context.project.packages.flatMap(({ installed }) => installed);
  const copied = await checkout.takeDependencies(supply.donor, paths);
  if (copied.exitCode !== 0) return notInstalled(copied.output.slice(0, 1000));

  const written: string[] = [];
  for (const [path, bytes] of supply.lockfiles) {
    if ((await checkout.files.write(path, bytes)).ok) written.push(path);
  }

  const problem = await rebuild(context, checkout, supply);
  return lines(
    problem ? notInstalled(problem) : "Forge installed the changed dependencies.",
    written.length > 0 && `It updated ${written.join(", ")}: commit that with the manifest.`,
    ...supply.notes,
  );
}

function mismatch(stale: readonly string[]): string | undefined {
  return stale.length > 0 ? `The manifests do not match ${stale.join(", ")}.` : undefined;
}

function notInstalled(reason: string): string {
  return `The changed dependencies are not installed, so every check will fail. ${reason}`;
}

/** Entry points belong to the code that they name: with another's, a good test would fail. */
async function rebuildAs(
  context: EnvironmentContext,
  checkout: Checkout,
  supply: Supplied,
  { commit, code }: { commit: string; code: string },
): Promise<string | undefined> {
  const problem = await rebuild(context, checkout, { ...supply, reinstalls: [] });
  const reinstalls = await reinstallsFor(context, code);
  if (problem || reinstalls.length === 0) return problem;

  const { history } = context.workspace;
  await checkout.restore(await history.treeOf(code));
  const failure = await rebuild(context, checkout, { ...supply, rebuild: [], reinstalls });
  await checkout.restore(await history.treeOf(commit));
  return failure;
}

/** Undefined when it went well. */
async function rebuild(
  context: EnvironmentContext,
  checkout: Checkout,
  supply: Supplied,
): Promise<string | undefined> {
  const failed = await firstFailure(context, checkout, supply.rebuild);
  if (failed) return lines(`\`${failed.command}\` failed without network:`, failed.output);

  for (const { dir, title, command, isVital } of supply.reinstalls) {
    const commands = inFolder(dir, [command]);
    const failure = await firstFailure(context, checkout, commands);

    // A project that never could be built offline keeps set-up's install, where that will do.
    if (failure && (isVital || (await worksAtSetUp(context, supply.donor, commands)))) {
      const reason = `The change outdates set-up's install of ${title}, and it cannot be installed again without network:`;
      return lines(reason, failure.output);
    }
  }
  return undefined;
}

async function worksAtSetUp(
  context: EnvironmentContext,
  dependenciesFrom: Donor,
  commands: readonly string[],
): Promise<boolean> {
  const checkout = await context.workspace.checkout(context.setUpAt, { dependenciesFrom });

  try {
    return !(await firstFailure(context, checkout, commands));
  } finally {
    await checkout.dispose();
  }
}

async function firstFailure(
  context: EnvironmentContext,
  checkout: Checkout,
  commands: readonly string[],
): Promise<CommandRecord | undefined> {
  const records = await measureUntilFailure(context, checkout, commands);
  return records.find(({ status }) => status !== "passed");
}
