// The commits of a trial, cut loose from a history that may hold the fix.
import { execFileSync } from "node:child_process";
import { UserError } from "../../src/domain/errors.js";

const IDENTITY = ["-c", "user.name=Forge", "-c", "user.email=forge@localhost"];

export const BASE_REF = "refs/trial/base";
export const headRef = (index: number): string => `refs/trial/head-${index}`;

/** Makes `copy`, in which the base has no parent, and each head is one commit on top of it. */
export function copyCommits(source: string, copy: string, base: string, heads: string[]): void {
  const treeOf = (ref: string): string => {
    try {
      return git(source, "rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{tree}`);
    } catch {
      throw new UserError(`${source} is no repository with a commit "${ref}".`);
    }
  };
  const [baseTree, headTrees] = [treeOf(base), heads.map(treeOf)];

  git(".", "clone", "--quiet", "--bare", "--shared", "--", source, copy);
  git(copy, "update-ref", BASE_REF, git(copy, "commit-tree", baseTree, "-m", "Base"));

  for (const [index, tree] of headTrees.entries()) {
    const commit = git(copy, "commit-tree", tree, "-p", BASE_REF, "-m", "Head");
    git(copy, "update-ref", headRef(index), commit);
  }
}

function git(cwd: string, ...args: string[]): string {
  return execFileSync("git", [...IDENTITY, ...args], { cwd, encoding: "utf8" }).trim();
}
