import { paragraphs, shortSha } from "../../core/words.js";
import type { Repair } from "../../intake/ci/task.js";
import { awaitingCi, repairSection } from "../../report/ci.js";
import { finishedStatus } from "../../report/status.js";
import { type Attempt, begin, resume, type Started } from "../runs/attempt.js";
import { type Conclusion, endWithoutChange } from "../runs/endings.js";
import { startOfPull, workOnPull } from "../runs/pull-branch.js";
import { refreshPull } from "../runs/refresh-pull.js";
import type { Voice } from "../runs/voice.js";
import { reproduce } from "./reproduce.js";
import { watchCommit } from "./watch.js";

/** From a red commit to a pushed repair. What CI makes of that is for the new commit's watch. */
export async function repairCi(plain: Attempt, repair: Repair): Promise<Conclusion> {
  const { store, run, request } = plain;
  let started: Started | undefined;

  const section = (): string => repairSection(repair, started?.recorder.state.reproductions ?? []);
  const voice: Voice = {
    ...plain.voice,
    show: (text) => plain.voice.show(paragraphs(text, section())),
  };
  const attempt: Attempt = { ...plain, voice, beforeAgent: (it) => reproduce(it, repair.targets) };

  started = (await resume(attempt)) ?? (await beginIfStillHead(attempt, repair));
  if (!started) {
    await voice.show(`**No change.** ${shortSha(repair.sha)} is no longer the branch's head.`);
    return "unchanged";
  }

  const outcome = await workOnPull(started);
  if (typeof outcome === "string") return outcome;
  if (!outcome.work) return endWithoutChange(started, outcome);

  const { repositoryId, subject: pullNumber, branch, requester } = run;
  const sha = outcome.work.head;
  await watchCommit(
    { store, repository: request.repository },
    { repositoryId, pullNumber, sha, branch, requester },
  );

  await refreshPull(started, outcome, outcome.work);
  await voice.show(finishedStatus(awaitingCi(sha), outcome));
  return "published";
}

async function beginIfStillHead(attempt: Attempt, repair: Repair): Promise<Started | undefined> {
  const { task, start } = await startOfPull(attempt);
  return start.commit === repair.sha ? begin(attempt, task, start) : undefined;
}
