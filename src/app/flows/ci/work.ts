import { paragraphs, shortSha } from "../../../text/words.js";
import { type Attempt, begin, resume, type Started } from "../../attempt/attempt.js";
import type { Voice } from "../../attempt/voice.js";
import { type Conclusion, endWithoutChange } from "../../publish/endings.js";
import { startOfPull, workOnPull } from "../../publish/pull-branch.js";
import { refreshPull } from "../../publish/refresh-pull.js";
import type { Repair } from "../../shared/repair.js";
import { repairStatus } from "./context.js";
import { awaitingCi, repairSection } from "./report.js";
import { reproduce } from "./reproduce.js";
import { watchCommit } from "./watch.js";

/** From a red commit to a pushed repair. What CI makes of that is for the new commit's watch. */
export async function repairCi(plain: Attempt): Promise<Conclusion> {
  const { store, run, request } = plain;
  const { repair } = request;
  if (!repair) throw new Error("A CI repair was queued without its failures.");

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
  await voice.show(await repairStatus(started, awaitingCi(sha), outcome));
  return "published";
}

async function beginIfStillHead(attempt: Attempt, repair: Repair): Promise<Started | undefined> {
  const { task, start } = await startOfPull(attempt);
  return start.commit === repair.sha ? begin(attempt, task, start) : undefined;
}
