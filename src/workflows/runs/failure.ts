import { messageOf, SupersededError } from "../../core/errors.js";
import { paragraphs } from "../../core/words.js";
import { GitHubError } from "../../github/transport.js";
import { RETRY_HINT } from "../../report/notices.js";
import { line } from "../../report/sections.js";
import type { ActiveJob } from "../../store/jobs.js";
import type { Run } from "../../store/runs.js";
import { RemoteError } from "../../workspace/remote.js";
import { stateOf } from "../history.js";
import { requestOf } from "../request.js";
import type { Services } from "../services.js";
import { CannotContinue } from "./cannot-continue.js";
import type { Conclusion } from "./endings.js";
import { voiceOf } from "./voice.js";

/** Attempts that an unexpected error may cost. It could be a bug, which no retry mends. */
const MOST_ERRORS = 3;

export function isOutage(error: unknown): boolean {
  return error instanceof GitHubError && error.transient;
}

/** Throws if another attempt is worth making. Otherwise tells the requester, and ends the run. */
export async function giveUpOrThrow(
  services: Services,
  run: Run,
  job: ActiveJob<"runs">,
  error: unknown,
): Promise<Conclusion> {
  if (error instanceof SupersededError || job.signal.aborted) throw error;

  const final =
    error instanceof CannotContinue || (error instanceof GitHubError && !error.transient);
  const worthRetrying = !final && (isOutage(error) || run.crashes + 1 < MOST_ERRORS);
  if (worthRetrying && !job.lastTry) throw error;

  services.log.error({ err: error }, "Run failed");
  await explainFailure(services, run, error).catch((failure: unknown) => {
    if (isOutage(failure) && !job.lastTry) throw failure;
    services.log.error(`The failure could not be reported on GitHub. ${messageOf(failure)}`);
  });

  // Work that the log holds can go on from there.
  const resumable =
    !(error instanceof CannotContinue) && (await stateOf(services.store.db, run.id));
  return resumable ? "unpublished" : "failed";
}

async function explainFailure(services: Services, run: Run, error: unknown): Promise<void> {
  // Other errors can quote queries and paths, which belong in the operator's log alone.
  const fitToShow = [CannotContinue, GitHubError, RemoteError].some(
    (type) => error instanceof type,
  );
  const why = fitToShow
    ? line(messageOf(error), 800)
    : `Forge met an internal error. The operator's log has it under run ${run.id}.`;

  const voice = voiceOf(services, await services.github.open(requestOf(run).repository), run);
  await voice.notify(
    "failure",
    paragraphs(`@${run.requester} Forge could not go on. ${why}`, RETRY_HINT),
  );
  await voice.show(`**Failed.** ${why}`);
}
