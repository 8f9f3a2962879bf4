import { askGit, git, isAncestor } from "./git.js";
import { nextId } from "./hub.js";
import { announce, announceOpened, newItem } from "./issues.js";
import { found, invalid } from "./refusals.js";

const CLOSING_KEYWORD = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#(\d+)/gi;

const refuse = (message) => invalid("PullRequest", { message });

export function findPull(repo, number) {
  return found(repo.pulls.find((pull) => pull.number === Number(number)));
}

export function headLabel(repo, { fork, head }) {
  return `${fork?.owner ?? repo.owner}:${head}`;
}

async function checkComparable(repo, { head, headSha, base, baseSha }) {
  if (!baseSha) throw invalid("PullRequest", { field: "base", code: "invalid" });
  if (!headSha) throw invalid("PullRequest", { field: "head", code: "invalid" });

  if ((await askGit(repo, ["merge-base", baseSha, headSha])) === null) {
    throw refuse(`The ${head} branch has no history in common with ${base}`);
  }
  if (await isAncestor(repo, headSha, baseSha)) {
    throw refuse(`No commits between ${base} and ${head}`);
  }
}

function checkFirstOfItsKind(repo, wanted) {
  const label = headLabel(repo, wanted);
  const exists = repo.pulls.some(
    (pull) => pull.state === "open" && pull.base === wanted.base && headLabel(repo, pull) === label,
  );
  if (exists) throw refuse(`A pull request already exists for ${label}.`);
}

export async function publishHead(repo, pull) {
  await git(repo, ["update-ref", `refs/pull/${pull.number}/head`, pull.headSha]);
}

/** `fork` is `{ owner, sha, deleted }`: its commit is reachable only as refs/pull/N/head. */
export async function openPull(repo, { head, base, draft = false, fork, labels = [], ...fields }) {
  const headSha = fork ? fork.sha : repo.tips.get(head);
  const sides = { head, headSha, base, baseSha: repo.tips.get(base) };

  await checkComparable(repo, sides);
  checkFirstOfItsKind(repo, { head, base, fork });
  if (draft && repo.draftsUnsupported) {
    throw refuse("Draft pull requests are not supported in this repository.");
  }

  const pull = {
    ...newItem(repo, "PR", fields),
    ...sides,
    isPull: true,
    draft,
    fork: fork ? { id: nextId(repo.hub), owner: fork.owner, deleted: fork.deleted } : null,
    merged: false,
    mergedAt: null,
    mergedBy: null,
    mergeCommit: null,
    reviews: [],
    threads: [],
  };
  repo.pulls.push(pull);

  await publishHead(repo, pull);
  announceOpened(repo, pull, labels);
  await repo.onPullHead(pull);
  return pull;
}

export function markReady(repo, pull, by) {
  if (!pull.draft) return;

  pull.draft = false;
  announce(repo, pull, by, "ready_for_review");
}

/** Keywords count only outside code, and only when the base is the default branch. */
export function issuesClosedBy(repo, pull) {
  if (pull.base !== repo.defaultBranch) return [];

  const prose = (pull.body ?? "").replace(/(`+)[\s\S]*?\1/g, "\n");
  const numbers = [...prose.matchAll(CLOSING_KEYWORD)].map((match) => Number(match[1]));
  return repo.issues.filter((issue) => numbers.includes(issue.number));
}
