// Which commits of a person's own repository make up "the change".
import { UserError } from "../domain/errors.js";
import { ask, type LocalRepository } from "./local.js";

export interface Range {
  /** What `--base` names. */
  target: string;
  /** Where the head left the target's history. */
  base: string;
  head: string;
}

const DEEPEN =
  'Run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0", and try again.';

/** Throws a UserError that names the fix, unless the head changes something. */
export async function findRange(
  { root, dirty }: LocalRepository,
  refs: { base: string; head: string },
): Promise<Range> {
  const target = await resolve(root, "--base", refs.base);
  const head = await resolve(root, "--head", refs.head);

  const base = await ask(root, "merge-base", target, head);
  if (!base) {
    throw new UserError(
      (await isShallow(root))
        ? `This clone is shallow, and lacks the commit at which ${refs.head} left ${refs.base}. ${DEEPEN}`
        : `${refs.head} and ${refs.base} share no history. Give --base the branch that the change started from.`,
    );
  }

  const trees = await ask(root, "rev-parse", `${base}^{tree}`, `${head}^{tree}`);
  if (new Set(trees?.split("\n")).size > 1) return { target, base, head };

  const fix = dirty
    ? "Forge does not see uncommitted changes: commit them first."
    : `Name the change with --head, or judge the last commit with --base ${refs.head}~1.`;
  throw new UserError(
    `There is nothing to verify: ${refs.head} has no changes that ${refs.base} lacks. ${fix}`,
  );
}

async function resolve(root: string, flag: string, ref: string): Promise<string> {
  const commit = await commitOf(root, ref);
  if (commit) return commit;

  throw new UserError(
    `${flag}: there is no commit "${ref}" in ${root}. ${await advice(root, ref)}`,
  );
}

async function advice(root: string, ref: string): Promise<string> {
  if (ref.includes("..")) return "Give the two ends of a range apart, as --base and --head.";
  if (await commitOf(root, `origin/${ref}`)) return `Did you mean origin/${ref}?`;

  const deepen = (await isShallow(root)) && `This clone is shallow. ${DEEPEN}`;
  const widen =
    !/[~^]|^[0-9a-f]{7,}$/.test(ref) &&
    (await followsOneBranch(root)) &&
    `This clone fetches only one branch. Run "git remote set-branches origin '*'" and "git fetch".`;
  if (deepen || widen) return [widen, deepen].filter(Boolean).join(" ");

  return 'Name a branch, tag or commit: "git branch --all" lists the branches, and "git fetch" gets new ones.';
}

async function commitOf(root: string, ref: string): Promise<string | undefined> {
  const args = ["--verify", "--quiet", "--end-of-options", `${ref}^{commit}`];
  const found = await ask(root, "rev-parse", ...args);

  // Git also answers for an exclusion such as `^main`.
  return found && /^[0-9a-f]+$/.test(found) ? found : undefined;
}

async function isShallow(root: string): Promise<boolean> {
  return (await ask(root, "rev-parse", "--is-shallow-repository")) === "true";
}

async function followsOneBranch(root: string): Promise<boolean> {
  const refspecs = await ask(root, "config", "--get-all", "remote.origin.fetch");
  return !!refspecs && !refspecs.includes("*");
}
