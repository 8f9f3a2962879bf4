// Working on a branch that people can push to at any time.
import type { Start } from "../../core/events.js";
import { isReady, type Outcome } from "../../core/outcome.js";
import type { Task } from "../../core/task.js";
import { clip, keepEnds } from "../../core/truncate.js";
import { listSome, paragraphs } from "../../core/words.js";
import { getPull } from "../../github/pulls.js";
import { code } from "../../report/inert.js";
import { RETRY_HINT, shortfallLine } from "../../report/notices.js";
import { finishedStatus } from "../../report/status.js";
import { replayOnto, startAt } from "../../run/start.js";
import { findBeforeForge } from "../proof/earlier-rounds.js";
import { type Attempt, doTheWork, fetchHead, requireHead, type Started } from "./attempt.js";
import {
  type Conclusion,
  endPushRefused,
  endStopped,
  endWithoutChange,
  endWithoutPublishing,
  holdBack,
} from "./endings.js";
import { finishPush, pushWork, recoverPush } from "./push.js";

const DIFF_ROOM = 30_000;
const MOST_REPLAYS = 5;

/** Starts at the pull request's head, with its diff. If it conflicts with its base, that is merged in. */
export async function startOfPull(attempt: Attempt): Promise<{ task: Task; start: Start }> {
  const { request, run } = attempt;
  const { history } = attempt.workspace;
  const { defaultBranch } = request.repository;

  const head = await requireHead(attempt, run.branch);
  const rules = await requireHead(attempt, defaultBranch);
  const base = request.base === defaultBranch ? rules : await requireHead(attempt, request.base);
  const fork = await history.mergeBase(base, head);

  const diff = keepEnds(await history.diff(fork ?? base, head), DIFF_ROOM);
  const context = [...request.task.context, { label: "The pull request's diff", text: diff }];
  const task = { ...request.task, context };

  const start = await startAt(history, head, rules);
  const merged = fork && fork !== base ? await history.merge(head, base) : undefined;
  if (!merged?.conflicts.length) {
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
    if (await hasLanded(started, outcome)) return (await finishPush(started)).outcome;

    const early = await endWithoutPublishing(started, outcome);
    if (early) return early;
    if (outcome.ending.kind === "unchanged") return outcome;
    if (!outcome.work) return endWithoutChange(started, outcome);
    if (!isReady(outcome)) return setAside(started, outcome, outcome.work.head);

    const result = await land(started, outcome, outcome.work.head, replays);
    if (result !== "again") return result;
  }
}

/** Whether an earlier attempt pushed this work, even if it died before it could log that. */
async function hasLanded(started: Started, outcome: Outcome): Promise<boolean> {
  const { run, recorder } = started;
  const commit = isReady(outcome) && outcome.work?.head;
  if (recorder.state.pushed?.branch === run.branch) return true;

  if (!commit || commit === recorder.state.start.commit) return false;
  return recoverPush(started, commit, run.branch);
}

/** Pushes verified work, unless the pull request has closed or its branch has moved. */
async function land(
  started: Started,
  outcome: Outcome,
  commit: string,
  replays: number,
): Promise<Outcome | Conclusion | "again"> {
  const { client, run, recorder } = started;

  const pull = await getPull(client, run.subject);
  const head = pull.open && (await fetchHead(started, run.branch));
  if (!head) {
    const fate = pull.merged ? "merged" : "closed";
    return endStopped(started, outcome, `Stopped, because the pull request was ${fate}.`);
  }

  // Compared before pushing, because git would let a push undo a force-push that only rewinds.
  if (head !== recorder.state.start.commit) {
    const why = await follow(started, head, replays);
    if (!why) return "again";

    await holdBack(started, outcome, paragraphs(why, RETRY_HINT));
    return "stopped";
  }

  const push = await pushWork(started, commit, run.branch);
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
  const { voice, run } = started;
  const branch = `forge/pr-${run.subject}-unfinished-${run.id}`;

  const push = await pushWork(started, commit, branch);
  if (!push.ok) return endPushRefused(started, outcome, push);

  const where = `This pull request is unchanged, and the work so far is on the branch ${code(branch)}.`;
  const headline = `**Unfinished.** ${shortfallLine(outcome)} ${where}`;
  await voice.show(finishedStatus(headline, push.outcome));
  await voice.notify(
    "end",
    paragraphs(
      `@${run.requester} Forge could not finish. ${shortfallLine(outcome)} ${where}`,
      RETRY_HINT,
    ),
  );
  return "draft";
}
