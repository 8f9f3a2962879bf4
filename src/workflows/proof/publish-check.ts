import { createCheckRunOnce } from "../../github/check-runs.js";
import { checkRunReport } from "../../report/check-run.js";
import type { Started } from "../runs/attempt.js";

/** Puts the report on a pushed commit. The pull request has it too, so a failure is only logged. */
export async function publishCheckRun(
  { client, recorder, log }: Started,
  commit: string,
): Promise<void> {
  const { outcome } = recorder.state;
  if (!outcome?.work) return;

  try {
    await createCheckRunOnce(client, commit, checkRunReport(outcome));
  } catch (error) {
    log.warn({ err: error, commit }, "The check run could not be published");
  }
}
