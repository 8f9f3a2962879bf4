// Working on a branch that people can push to at any time.
import type { Start } from "../../domain/events.js";
import { isReady, type Outcome } from "../../domain/outcome.js";
import type { Task } from "../../domain/task.js";
import { replayOnto, startAt } from "../../engine/session/start.js";
import { clip, keepEnds } from "../../text/truncate.js";
import { listSome, paragraphs } from "../../text/words.js";
import { listBranches } from "../../workspace/remote.js";
import {
  type Attempt,
  doTheWork,
  fetchHead,
  requireHead,
  type Started,
  whyStop,
} from "../attempt/attempt.js";
import { requirePushAllowed } from "../attempt/branch-rules.js";
import { besideBranches } from "../intake/branch-name.js";
import { code } from "../report/inert.js";
import { RETRY_HINT, shortfallLine } from "../report/notices.js";
import { readRemote } from "../shared/transfers.js";
import { findBeforeForge } from "./earlier-rounds.js";
import {
  type Conclusion,
  endPushRefused,
  endStopped,
  endWith,
  endWithoutChange,
  endWithoutPublishing,
  holdBack,
} from "./endings.js";
import { pushWork, recoverPush } from "./push.js";

const DIFF_ROOM = 30_000;
const MOST_REPLAYS = 5;

/** Starts at the pull request's head, with its diff. Its base is merged in if they conflict, or `always`. */
export async function startOfPull(
  attempt: Attempt,
  { merge: when }: { merge?: "always" } = {},
): Promise<{ task: Task; start: Start }> {
  const { request, run } = attempt;
  const { history } = attempt.workspace;
  const { defaultBranch } = request.repository;
  await requirePushAllowed(attempt, { creates: false });

  const head = await requireHead(attempt, run.branch);
  const rules = await requireHead(attempt, defaultBranch);
  const base = request.base === defaultBranch ? rules : await requireHead(attempt, request.base);
  const fork = await history.mergeBase(base, head);

  const diff = keepEnds(await history.diff(fork ?? base, head), DIFF_ROOM);
  const context = [...request.task.context, { label: "The pull request's diff", text: diff }];
  const task = { ...request.task, context };

  const start = await startAt(history, head, rules);
  const merged = fork && fork !== base ? await history.merge(head, base) : undefined;
  if (!merged || (merged.conflicts.length === 0 && when !== "always")) {
    const beforeForge = await findBeforeForge(attempt, head, fork ?? base);
    return { task, start: { ...start, beforeForge } };
  }

  const merge = { commit: base, conflicts: merged.conflicts };
  const beforeForge = await findBeforeForge(attempt, head, base);
  return { task, start: { ...start, tree: merged.tree, merge, beforeForge } };
}

/**
 * Works until verified commits are on the pull request's branch, or none are needed, and returns
 * that outcome. Every other ending has been reported when this returns its conclusion.
 */
export async function workOnPull(started: Started): Promise<Outcome | Conclusion> {
  for (let replays = 0; ; replays++) {
    const outcome = await doTheWork(started);

    // An earlier attempt may have pushed this work, and died before it could log that.
    const commit = replays === 0 && isReady(outcome) && outcome.work?.head;
    const earlier = commit && (await recoverPush(started, { commit, branch: started.run.branch }));
    if (earlier) return earlier.ok ? earlier.outcome : endPushRefused(started, outcome, earlier);

    const early = await endWithoutPublishing(started, outcome);
    if (early) return early;
    if (outcome.ending.kind === "unchanged") return outcome;
    if (!outcome.work) return endWithoutChange(started, outcome);
    if (!isReady(outcome)) return setAside(started, outcome, outcome.work.head);

    const result = await land(started, outcome, outcome.work.head, replays);
    if (result !== "again") return result;
  }
}

/** Pushes verified work, unless the pull request has closed or its branch has moved. */
async function land(
  started: Started,
  outcome: Outcome,
  commit: string,
  replays: number,
): Promise<Outcome | Conclusion | "again"> {
  const { run, recorder } = started;

  const head = await fetchHead(started, run.branch);
  if (head !== recorder.state.start.commit) {
    const stop = await whyStop(started);
    if (stop || !head) {
      return endStopped(started, outcome, stop ?? "Stopped, because the branch was deleted.");
    }

    const why = await follow(started, head, replays);
    if (!why) return "again";

    await holdBack(started, outcome, paragraphs(why, RETRY_HINT));
    return "stopped";
  }

  const push = await pushWork(started, { commit, branch: run.branch, expected: head });
  if (push.ok) return push.outcome;

  const lostRace = push.reason === "moved" && replays < MOST_REPLAYS;
  return lostRace ? "again" : endPushRefused(started, outcome, push);
}

/** Replays the work on the branch's new head. Returns why not, if it cannot. */
async function follow(
  started: Started,
  head: string,
  replays: number,
): Promise<string | undefined> {
  if (replays >= MOST_REPLAYS) return "The branch kept moving while Forge verified its work.";

  const { recorder, workspace } = started;
  const beforeForge = await beforeForgeAt(started, head);
  const conflicts = await replayOnto(recorder, workspace.history, head, beforeForge);
  return conflicts.length > 0
    ? `The branch moved during the run, and the new commits conflict with Forge's in ${listSome(
        conflicts.map((path) => code(clip(path, 200))),
        10,
      )}.`
    : undefined;
}

/** The branch may have moved by a rebase or a merge of its base, and then its fork has moved too. */
async function beforeForgeAt(started: Started, head: string): Promise<string | undefined> {
  const { beforeForge, merge } = started.recorder.state.start;
  if (!beforeForge || merge) return beforeForge;

  const base = await fetchHead(started, started.request.base);
  const fork = base && (await started.workspace.history.mergeBase(base, head));
  return fork ? findBeforeForge(started, head, fork) : beforeForge;
}

/** Work that failed its checks must not land on a branch under review, nor be lost. */
async function setAside(started: Started, outcome: Outcome, commit: string): Promise<Conclusion> {
  const { run } = started;
  const target = { commit, branch: await asideBranch(started) };
  const { branch } = target;

  const push = (await recoverPush(started, target)) ?? (await pushWork(started, target));
  if (!push.ok) return endPushRefused(started, outcome, push);

  const where = `This pull request is unchanged, and the work so far is on the branch ${code(branch)}.`;
  const why = `@${run.requester} Forge could not finish. ${shortfallLine(outcome)} ${where}`;

  await endWith(started, push.outcome, "Unfinished", paragraphs(why, RETRY_HINT));
  return "draft";
}

/** The same name in each attempt, and a new one after a retry. */
async function asideBranch({ client, run, request, recorder }: Started): Promise<string> {
  if (recorder.state.pushed) return recorder.state.pushed.branch;

  const { config, retriedAfter } = request;
  const round = retriedAfter === undefined ? "" : `-${retriedAfter + 1}`;
  const name = `${config.branch_prefix}pr-${run.subject}-unfinished-${run.id}${round}`;
  return besideBranches(name, await readRemote(client, (remote) => listBranches(remote, "")));
}
