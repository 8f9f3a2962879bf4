import { setCheckRun } from "../../github/check-runs.js";
import type { Started } from "../attempt/attempt.js";
import { checkRunReport } from "../report/check-run.js";
import { earlierOutcomes } from "./earlier-rounds.js";

/** Puts the report on a pushed commit. The pull request has it too, so a failure is only logged. */
export async function publishCheckRun(started: Started, commit: string): Promise<void> {
  const { client, recorder, log } = started;
  const { outcome } = recorder.state;
  if (!outcome?.work) return;

  try {
    const earlier = await earlierOutcomes(started);
    await setCheckRun(client, commit, checkRunReport(outcome, earlier));
  } catch (error) {
    log.warn({ err: error, commit }, "The check run could not be published");
  }
}
