import { git, isAncestor, NO_COMMIT, requireCommit, withCheckout, writeCommit } from "./git.js";
import { timestamp } from "./hub.js";
import { announce, setState } from "./issues.js";
import { issuesClosedBy, publishHead } from "./pulls.js";
import { Refusal } from "./refusals.js";
import { followThread } from "./reviews.js";
import { emit } from "./webhooks.js";

async function readTips(repo) {
  const format = "--format=%(refname:lstrip=2) %(objectname)";
  const lines = (await git(repo, ["for-each-ref", format, "refs/heads"])).split("\n");
  return new Map(lines.filter(Boolean).map((line) => line.split(" ")));
}

async function followHead(repo, pull, { before, after, by }) {
  if (after === NO_COMMIT) return setState(repo, pull, "closed", by);

  pull.headSha = after;
  pull.baseSha = repo.tips.get(pull.base) ?? pull.baseSha;
  await publishHead(repo, pull);
  for (const thread of pull.threads) await followThread(repo, pull, thread);

  announce(repo, pull, by, "synchronize", { before, after });
  await repo.onPullHead(pull);
}

async function announcePush(repo, { branch, before, after, by }) {
  const created = before === NO_COMMIT;
  const deleted = after === NO_COMMIT;
  const forced = !created && !deleted && !(await isAncestor(repo, before, after));

  repo.pushes.push({ branch, before, after, by, forced });
  emit(repo, "push", by, {
    ref: `refs/heads/${branch}`,
    before,
    after,
    created,
    deleted,
    forced,
    pusher: { name: by ?? "ghost" },
  });

  for (const pull of repo.pulls) {
    const follows = pull.state === "open" && !pull.fork && pull.head === branch;
    if (follows) await followHead(repo, pull, { before, after, by });
  }
}

/** Runs `change` alone, so that every branch that moved meanwhile is known to be `by`'s doing. */
export function changeBranches(repo, by, change) {
  const turn = repo.lastChange.then(async () => {
    const result = await change();
    const previous = repo.tips;
    repo.tips = await readTips(repo);

    for (const branch of new Set([...previous.keys(), ...repo.tips.keys()])) {
      const before = previous.get(branch) ?? NO_COMMIT;
      const after = repo.tips.get(branch) ?? NO_COMMIT;
      if (before !== after) await announcePush(repo, { branch, before, after, by });
    }
    return result;
  });

  // The caller gets the failure; the next change only needs to know that this one is over.
  repo.lastChange = turn.catch(() => {});
  return turn;
}

/** With `force` and no `from`, the new commit replaces the branch's last one. */
export function pushCommit(repo, options) {
  const { branch = repo.defaultBranch, files = {}, message = "Change files", by, force } = options;

  return changeBranches(repo, by, async () => {
    const tip = repo.tips.get(branch);
    const usualStart = tip ? `${tip}${force ? "^" : ""}` : repo.defaultBranch;
    const parent = await requireCommit(repo, options.from ?? usualStart);
    if (tip && !force && !(await isAncestor(repo, tip, parent))) {
      throw new Error(`This push to ${branch} is not a fast-forward. Pass force: true.`);
    }

    const sha = await writeCommit(repo, { parent, files, message, by });
    await git(repo, ["update-ref", `refs/heads/${branch}`, sha]);
    return sha;
  });
}

/** GraphQL's compare-and-swap, which does not say why it refuses. */
export function updateRefIf(repo, { name, beforeOid, afterOid }, by) {
  return changeBranches(repo, by, async () => {
    const tip = repo.tips.get(name.slice("refs/heads/".length));
    if (repo.pushRejection || tip !== beforeOid || !(await isAncestor(repo, tip, afterOid))) {
      throw new Refusal(422, "Something went wrong while executing your query.");
    }
    await git(repo, ["update-ref", name, afterOid]);
  });
}

export function deleteBranch(repo, branch, by) {
  return changeBranches(repo, by, () => git(repo, ["update-ref", "-d", `refs/heads/${branch}`]));
}

export async function mergePull(repo, pull, by) {
  if (pull.state !== "open" || pull.draft) throw new Refusal(405, "Pull Request is not mergeable");

  const message = `Merge pull request #${pull.number} from ${pull.head}`;
  const mergeIn = async (cwd) => {
    await git(repo, ["merge", "--no-ff", "-m", message, pull.headSha], { cwd, by });
    await git(repo, ["fetch", "--quiet", cwd, `HEAD:refs/heads/${pull.base}`]);
    return git(repo, ["rev-parse", "HEAD"], { cwd });
  };
  const mergeCommit = await changeBranches(repo, by, () =>
    withCheckout(repo, repo.tips.get(pull.base), mergeIn),
  );

  Object.assign(pull, { merged: true, mergedAt: timestamp(), mergedBy: by, mergeCommit });
  setState(repo, pull, "closed", by);
  for (const issue of issuesClosedBy(repo, pull)) setState(repo, issue, "closed", by);
  return pull;
}
