// Reads the commits of a person's repository, and writes nothing there.
import { resolve } from "node:path";
import { dayOf } from "../domain/lesson.js";
import { gitFailure, hostEnvironment, spawnGit, splitFields } from "../workspace/host-git.js";

/** A commit that may make a task. */
export interface Candidate {
  commit: string;
  /** The first one. Empty for a root commit, and at the end of a shallow history. */
  parent: string;
  /** What the agent is asked: the commit's message, unless a person has written something. */
  text: string;
}

const LOG = ["log", "-z", "--no-show-signature", "--encoding=UTF-8"];
const FORMAT = "--format=%H%n%P%n%B";

/** Of the newest `count` commits that are not merges, those with a parent. Newest first. */
export async function recentCandidates(root: string, count: number): Promise<Candidate[]> {
  const log = await git(root, [...LOG, FORMAT, "--no-merges", `-${count}`, "HEAD", "--"]);
  return splitFields(log)
    .map(candidateOf)
    .filter(({ parent }) => parent);
}

export async function findCommit(root: string, id: string): Promise<Candidate | undefined> {
  const log = await git(root, [...LOG, FORMAT, "-1", `${id}^{commit}`, "--"]).catch(() => "");
  return splitFields(log).map(candidateOf)[0];
}

/** YYYY-MM-DD, in UTC as lessons are. */
export async function dayOfCommit(root: string, commit: string): Promise<string> {
  const [seconds] = splitFields(await git(root, [...LOG, "--format=%ct", "-1", commit, "--"]));
  return dayOf(new Date(Number(seconds) * 1000));
}

/** Where the repository's objects are. For a linked worktree, that is outside its own folder. */
export async function gitFolderOf(root: string): Promise<string> {
  return resolve(root, (await git(root, ["rev-parse", "--git-common-dir"])).replace(/\n$/, ""));
}

function candidateOf(record: string): Candidate {
  const [commit = "", parents = "", ...message] = record.split(/\r?\n/);
  return { commit, parent: parents.split(" ")[0] ?? "", text: message.join("\n").trim() };
}

async function git(root: string, args: readonly string[]): Promise<string> {
  const result = await spawnGit(root, args, { env: hostEnvironment() });
  if (result.exitCode !== 0) throw gitFailure(args, result);
  return result.stdout.toString();
}
