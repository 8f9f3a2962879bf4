import type { RepositoryConfig } from "../../config/repository.js";
import { listComments } from "../../github/comments.js";
import { getPull, type PullRequest } from "../../github/pulls.js";
import { findWriters } from "../../github/repository.js";
import { branchName } from "../../intake/branch-name.js";
import type { IssueComment } from "../../intake/discussion.js";
import { issueTask } from "../../intake/issue.js";
import type { FrozenIssue, LabelTrigger } from "../../intake/trigger.js";
import { latestPullRequestForIssue } from "../../store/pull-requests.js";
import { latestRunFor, type Run } from "../../store/runs.js";
import { listBranches, RemoteError } from "../../workspace/remote.js";
import { requestOf } from "../request.js";
import { readRemote } from "../transfers.js";
import { type Dispatch, loadConfig, reply, sameLabel, senderMayAct } from "./context.js";
import { queueRun } from "./runs.js";

/** How far apart the `opened` and `labeled` deliveries of one action can be stamped. */
const TWIN_WINDOW_MS = 5000;

export async function onIssueLabelled(dispatch: Dispatch<LabelTrigger>): Promise<void> {
  const { client, store, trigger } = dispatch;
  const { issue, labels, sender } = trigger;

  const loaded = await loadConfig(client);
  if (!issue.open || !labels.some((label) => sameLabel(label, loaded.label))) return;

  // An issue form applies the label in its author's name, and they did nothing wrong.
  if (!(await senderMayAct(dispatch, { silent: sender === issue.author }))) return;

  const previous = await latestRunFor(store.db, trigger.repository.id, trigger.number);
  if (previous && (isTwin(trigger, previous) || isActive(previous))) return;
  if (previous && previous.state !== "finished") {
    throw new Error("The previous run is still stopping. The next try will start a new one.");
  }
  if (!loaded.ok) return reply(dispatch, loaded.why, loaded.why + issue.updatedAt);

  const pull = await openPullFor(dispatch);
  if (pull) return reply(dispatch, alreadyOpen(pull));

  await startIssueRun(dispatch, issue, loaded.config);
}

/** Freezes the issue and its discussion as a task, and queues a run for it. */
export async function startIssueRun(
  dispatch: Dispatch,
  issue: FrozenIssue,
  config: RepositoryConfig,
  instruction = "",
): Promise<void> {
  const { repository, number, sender } = dispatch.trigger;

  const task = issueTask({
    kind: "issue",
    title: issue.title,
    body: issue.body,
    comments: await discussion(dispatch, issue),
    instruction: instruction ? { author: sender, text: instruction } : undefined,
  });

  const prefix = `forge/issue-${number}-`;
  const branch = branchName(prefix, issue.title, await branchesWith(dispatch, prefix));
  const base = config.base ?? repository.defaultBranch;

  await queueRun(dispatch, { branch, subject: number, config, task, base, covered: [] });
}

/** Forge's own pull request for the issue, if it is still open. */
export async function openPullFor({
  store,
  client,
  trigger,
}: Dispatch): Promise<PullRequest | undefined> {
  const own = await latestPullRequestForIssue(store.db, trigger.repository.id, trigger.number);
  const pull = own && (await getPull(client, own.number));

  return pull?.open ? pull : undefined;
}

export function alreadyOpen({ number }: PullRequest): string {
  return `Forge's pull request #${number} for this issue is open. Comment \`/forge revise\` there, or close it to start over.`;
}

function isActive({ state, stopReason }: Run): boolean {
  return state !== "finished" && stopReason === null;
}

/** Whether this is the other half of "opened with the label", whose first half started `run`. */
function isTwin(trigger: LabelTrigger, run: Run): boolean {
  if (trigger.via === "opened") return true;

  const first = requestOf(run).trigger;
  if (first.type !== "issue_labelled" || first.via !== "opened" || run.stopReason) return false;

  return Date.parse(trigger.issue.updatedAt) - Date.parse(first.issue.updatedAt) <= TWIN_WINDOW_MS;
}

/** What others wrote or edited after the maintainer acted is not part of what was authorised. */
async function discussion(
  { client, trigger }: Dispatch,
  issue: FrozenIssue,
): Promise<IssueComment[]> {
  const asked = trigger.type === "command" ? trigger.comment.id : undefined;
  const all = await listComments(client, trigger.number);
  const comments = all.filter(({ own, id }) => !own && id !== asked);
  const writers = await findWriters(client, comments);

  return comments.flatMap(({ author, body, updatedAt }) => {
    const trusted = writers.has(author ?? "");
    const seen = Date.parse(updatedAt) <= Date.parse(issue.updatedAt);
    return trusted || seen ? { author, body, trusted } : [];
  });
}

/** If git cannot reach the repository, the run will find that out too, and can explain it. */
async function branchesWith({ client }: Dispatch, prefix: string): Promise<string[]> {
  try {
    return await readRemote(client, (remote) => listBranches(remote, prefix));
  } catch (error) {
    if (error instanceof RemoteError) return [];
    throw error;
  }
}
