import { lines } from "../text/words.js";
import type { Checkout } from "../workspace/workspace.js";
import { type CommandContext, measureUntilFailure } from "./command.js";
import type { EnvironmentContext } from "./context.js";
import { staleLockfiles, supplyFor } from "./supply.js";

/**
 * A new checkout of `commit` with the dependencies that `manifests` asks for. If they cannot be had
 * as locked, its every command fails with the reason, so that nothing passes on the wrong ones. The
 * caller disposes of it.
 */
export async function freshCheckout(
  context: EnvironmentContext,
  commit: string,
  manifests = commit,
): Promise<Checkout> {
  const supply = await supplyFor(context, manifests);
  const dependenciesFrom = supply.ok ? supply.donor : undefined;
  const checkout = await context.workspace.checkout(commit, { dependenciesFrom });

  const problem = supply.ok
    ? (mismatch(staleLockfiles(supply)) ?? (await rebuild(context, checkout, supply.rebuild)))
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

  const problem = await rebuild(context, checkout, supply.rebuild);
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

/** Undefined when it went well. */
async function rebuild(
  context: CommandContext,
  checkout: Checkout,
  commands: readonly string[],
): Promise<string | undefined> {
  const records = await measureUntilFailure(context, checkout, commands);
  const failed = records.find(({ status }) => status !== "passed");
  return failed && lines(`\`${failed.command}\` failed without network:`, failed.output);
}
