// A repository as a test sees it: its state, and what people can do to it.
import { execFileSync } from "node:child_process";
import { announceCheck } from "./ci/checks.js";
import { ciActions, enableCi } from "./ci/controls.js";
import { git, gitEnv, requireCommit, writeCommit } from "./model/git.js";
import * as issues from "./model/issues.js";
import { findPull, openPull } from "./model/pulls.js";
import { changeBranches, deleteBranch, mergePull, pushCommit } from "./model/pushes.js";
import { found } from "./model/refusals.js";
import { addReply, addReview, resolveThread, reviewComments } from "./model/reviews.js";
import { webUrl } from "./model/shapes.js";

const MAINTAINER = "maintainer";

/** Not `??`: an explicit null is a deleted account. */
const signed = ({ by = MAINTAINER, ...options } = {}) => ({ ...options, by });

function gitReaders(repo) {
  const options = { cwd: repo.gitDir, env: gitEnv(), stdio: "pipe", maxBuffer: 2 ** 29 };
  const read = (...args) => execFileSync("git", args, options);

  function log(ref = repo.defaultBranch) {
    const entries = read("log", "-z", "--format=%H%n%P%n%an%n%ae%n%B", ref, "--").toString();

    return entries
      .split("\0")
      .filter(Boolean)
      .map((entry) => {
        const [sha, parentList, author, email, ...lines] = entry.trimEnd().split("\n");
        const parents = parentList.split(" ").filter(Boolean);
        return { sha, parents, author, email, subject: lines[0], message: lines.join("\n") };
      });
  }

  return {
    head: (branch = repo.defaultBranch) => repo.tips.get(branch),
    branches: () => [...repo.tips.keys()],
    readFile: (ref, path) => read("cat-file", "blob", `${ref}:${path}`),
    log,
  };
}

async function forkOf(repo, { fork, base, files = { "FORK.md": "A change\n" }, title, by }) {
  const parent = await requireCommit(repo, base);
  const sha = await writeCommit(repo, { parent, files, message: title, by });
  return { owner: by ?? "ghost", sha, deleted: fork === "deleted" };
}

async function openPullAsPerson(repo, { files, ...options }) {
  const pull = { base: repo.defaultBranch, head: "feature", title: "Change files", ...options };
  if (pull.fork) return openPull(repo, { ...pull, fork: await forkOf(repo, { ...pull, files }) });

  if (files) {
    const from = repo.tips.has(pull.head) ? pull.head : pull.base;
    await pushCommit(repo, { branch: pull.head, from, files, message: pull.title, by: pull.by });
  }
  return openPull(repo, pull);
}

function peoplesActions(repo) {
  const item = (number) => issues.findItem(repo, number);
  const comment = (id) => issues.findComment(repo, id);
  const edit = (number, changes) => issues.editItem(repo, item(number), signed(changes));
  const placeOf = (thread) =>
    found(reviewComments(repo).find((place) => place.thread.id === (thread.id ?? thread)));

  return {
    push: (options) => pushCommit(repo, signed(options)),
    /** A force-push that only takes commits away. */
    rewind: (branch, sha, by = MAINTAINER) =>
      changeBranches(repo, by, () => git(repo, ["update-ref", `refs/heads/${branch}`, sha])),
    deleteBranch: (branch, by = MAINTAINER) => deleteBranch(repo, branch, by),

    openIssue: (options) => issues.openIssue(repo, signed(options)),
    editIssue: edit,
    label: (number, name, by = MAINTAINER) => issues.addLabel(repo, item(number), name, by),
    unlabel: (number, name, by = MAINTAINER) => issues.removeLabel(repo, item(number), name, by),
    /** As for a deleted issue, the App is told nothing that it listens for. */
    transferIssue: (number, target) => Object.assign(item(number), { movedTo: target.fullName }),
    close: (number, by = MAINTAINER) => issues.setState(repo, item(number), "closed", by),
    reopen: (number, by = MAINTAINER) => issues.setState(repo, item(number), "open", by),

    comment: (number, body, by = MAINTAINER) => issues.addComment(repo, item(number), body, by),
    editComment: (id, body, by = MAINTAINER) => issues.editComment(repo, comment(id), body, by),
    deleteComment: (id, by = MAINTAINER) => issues.deleteComment(repo, comment(id), by),

    /** "Re-run" on one of the App's checks. Its suite is queued until the App reports again. */
    rerequest(check, by = MAINTAINER) {
      check.suite.rerequested = true;
      announceCheck(repo, check, "rerequested", by);
    },

    openPull: (options) => openPullAsPerson(repo, signed(options)),
    editPull: edit,
    merge: (number, by = MAINTAINER) => mergePull(repo, findPull(repo, number), by),
    review: (number, options) => addReview(repo, findPull(repo, number), signed(options)),
    replyInThread: (thread, body, by = MAINTAINER) => addReply(repo, placeOf(thread), body, by),
    resolveThread: (thread, by = MAINTAINER) => resolveThread(placeOf(thread).thread, by),
  };
}

function awaitingWebhooks(hub, actions) {
  const wrap =
    (action) =>
    async (...args) => {
      const result = await action(...args);
      await hub.outbox;
      return result;
    };
  return Object.fromEntries(Object.entries(actions).map(([name, action]) => [name, wrap(action)]));
}

export function repositoryHandle(repo) {
  return {
    id: repo.id,
    name: repo.name,
    owner: repo.owner,
    fullName: repo.fullName,
    installationId: repo.installationId,
    defaultBranch: repo.defaultBranch,
    gitDir: repo.gitDir,
    cloneUrl: webUrl(repo, ".git"),

    people: repo.people,
    labels: repo.labels,
    issues: repo.issues,
    pulls: repo.pulls,
    pushes: repo.pushes,
    checkRuns: repo.checkRuns,
    workflowRuns: repo.workflowRuns,
    comments: (number) => issues.findItem(repo, number).comments,
    threads: (number) => findPull(repo, number).threads,

    enableCi: (workflow) => enableCi(repo, workflow),
    rejectPushes(message) {
      repo.pushRejection = message;
    },
    /** `branches` is a RegExp, and `rules` are as the API gives them. They are listed, not enforced. */
    addRuleset({ branches = /./, rules, bypass = "never" }) {
      repo.rulesets.push({ id: repo.rulesets.length + 1, branches, rules, bypass });
    },
    ...gitReaders(repo),
    ...awaitingWebhooks(repo.hub, { ...peoplesActions(repo), ...ciActions(repo) }),
  };
}
