import type { RepositoryConfig } from "../../../config/repository.js";
import { listComments } from "../../../github/comments.js";
import { getIssue } from "../../../github/issues.js";
import { hasLabel } from "../../../github/labels.js";
import { getPull, newestOpenPulls, type PullRequest } from "../../../github/pulls.js";
import { findWriters } from "../../../github/repository.js";
import { latestPullRequestForIssue } from "../../../store/queries/pull-requests.js";
import { latestRunFor, type Run, setRequest } from "../../../store/queries/runs.js";
import { listBranches, RemoteError } from "../../../workspace/remote.js";
import { senderMayAct } from "../../dispatch/access.js";
import { type Dispatch, loadConfig, reply } from "../../dispatch/context.js";
import { queueRun } from "../../dispatch/queue-run.js";
import { branchName } from "../../intake/branch-name.js";
import type { IssueComment } from "../../intake/discussion.js";
import { issueTask } from "../../intake/issue.js";
import { closesIssue } from "../../intake/linked-issue.js";
import type { FrozenIssue, LabelTrigger } from "../../intake/trigger.js";
import { requestOf } from "../../shared/request.js";
import { isEarlier, momentOf } from "../../shared/standing.js";
import { readRemote } from "../../shared/transfers.js";

/** How far apart the `opened` and `labeled` deliveries of one action can be stamped. */
const TWIN_WINDOW_MS = 5000;

export async function onIssueLabelled(dispatch: Dispatch<LabelTrigger>): Promise<void> {
  const { client, store, trigger } = dispatch;
  const { issue, sender } = trigger;

  const loaded = await loadConfig(client);
  if (!issue.open || !hasLabel(trigger, loaded.label)) return;

  // An issue form applies the label in its author's name, and they did nothing wrong.
  if (!(await senderMayAct(dispatch, { silent: sender === issue.author }))) return;

  const previous = await latestRunFor(store.db, trigger.repository.id, trigger.number);
  if (previous && (isTwin(trigger, previous) || isOlder(dispatch, previous))) return;
  if (previous && isActive(previous)) return restOnLabel(dispatch, previous);
  if (previous && previous.state !== "finished") {
    throw new Error("The previous run is still stopping. The next try will start a new one.");
  }
  if (!loaded.ok) return reply(dispatch, loaded.why, loaded.why + issue.updatedAt);

  const pull = await openPullFor(dispatch);
  if (pull) return reply(dispatch, alreadyOpen(pull));

  const others = await newestOpenPulls(client);
  const rival = others.find(({ body }) => closesIssue(body, trigger.repository, trigger.number));
  if (rival) return reply(dispatch, alreadyTaken(rival), `rival/${rival.number}`);

  await startIssueRun(dispatch, issue, loaded.config);
}

function alreadyTaken({ number }: PullRequest): string {
  return `Pull request #${number} is open and says that it fixes this, so Forge did not start. Comment \`/forge run\` to have it open another.`;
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

  const prefix = `${config.branch_prefix}issue-${number}-`;
  const branch = branchName(prefix, issue.title, await allBranches(dispatch));
  const base = config.base ?? repository.defaultBranch;

  await queueRun(dispatch, {
    kind: "issue",
    branch,
    subject: number,
    config,
    task,
    base,
    covered: [],
  });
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

/** A later request has been acted on already. */
function isOlder({ trigger, receivedAt }: Dispatch, run: Run): boolean {
  const { asked } = requestOf(run);
  return !!asked && isEarlier(momentOf(trigger, receivedAt), asked);
}

/** A run that a command began gets the label, so taking that off again stops it. */
async function restOnLabel({ store, client }: Dispatch, run: Run): Promise<void> {
  const { asked, ...request } = requestOf(run);
  if (asked?.labelled !== false) return;

  const issue = await getIssue(client, run.subject);
  if (!issue || !hasLabel(issue, request.config.label)) return;

  await setRequest(store.db, run.id, { ...request, asked: { ...asked, labelled: true } });
}

/** Whether this is the other half of "opened with the label", whose first half started `run`. */
function isTwin(trigger: LabelTrigger, run: Run): boolean {
  if (trigger.via === "opened") return true;

  const first = requestOf(run).trigger;
  if (first.type !== "issue_labelled" || first.via !== "opened" || run.stopReason) return false;

  return Date.parse(trigger.issue.updatedAt) - Date.parse(first.issue.updatedAt) <= TWIN_WINDOW_MS;
}

/** What others wrote or edited after the maintainer acted is not part of what was authorised. */
export async function discussion(
  { client, trigger }: Dispatch,
  issue: Pick<FrozenIssue, "updatedAt">,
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
async function allBranches({ client }: Dispatch): Promise<string[]> {
  try {
    return await readRemote(client, (remote) => listBranches(remote, ""));
  } catch (error) {
    if (error instanceof RemoteError) return [];
    throw error;
  }
}
