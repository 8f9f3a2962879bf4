import { type Check, keyOf } from "../../../domain/ci-check.js";
import { type Job, listJobs, openJobLog } from "../../../github/actions.js";
import type { RepositoryClient } from "../../../github/app.js";
import { baseCommits, listAnnotations, readChecks } from "../../../github/checks.js";
import { type CheckEvidence, evidenceOf } from "./diagnosis/evidence.js";
import { readJobLog } from "./diagnosis/job-log.js";

/** A larger matrix repeats itself, and each log costs a download. */
const MOST_LOGS = 40;

/** Reads one log at a time, so that memory does not grow with the matrix. */
export async function gatherEvidence(
  client: RepositoryClient,
  failed: readonly Check[],
  all: readonly Check[] = failed,
): Promise<CheckEvidence[]> {
  const jobs: Job[] = [];
  for (const runId of new Set(failed.flatMap(({ workflowRun }) => workflowRun?.id ?? []))) {
    jobs.push(...(await listJobs(client, runId)));
  }

  const evidence: CheckEvidence[] = [];
  for (const check of failed) {
    const job = jobs.find(({ checkId }) => checkId === check.id);
    const log = job && evidence.length < MOST_LOGS ? await openJobLog(client, job.id) : undefined;
    const step = log && (await readJobLog(log, client.redact, job?.failedStep));
    const annotations = check.hasAnnotations ? await listAnnotations(client, check.id) : [];

    const circumstances = { stepless: job?.stepless, besideOthers: isBesideOthers(check, all) };
    evidence.push(evidenceOf(check, step, annotations, client.redact, circumstances));
  }
  return evidence;
}

function isBesideOthers({ id, workflowRun }: Check, all: readonly Check[]): boolean {
  const siblings = all.filter((it) => it.id !== id && it.workflowRun?.id === workflowRun?.id);
  return !!workflowRun && siblings.some(({ state }) => state !== "passed");
}

/** How the same checks fail on the pull request's base, if they do. */
export async function evidenceOnBase(
  client: RepositoryClient,
  pullNumber: number,
  failed: readonly Check[],
): Promise<CheckEvidence[]> {
  const open = new Set(failed.map(keyOf));
  const twins: Check[] = [];

  // The newest result counts: a base that has been mended since excuses nothing.
  for (const sha of await baseCommits(client, pullNumber)) {
    const { checks } = await readChecks(client, sha);
    const same = checks.filter((check) => open.has(keyOf(check)));

    twins.push(...same.filter(({ state }) => state === "failed"));
    for (const check of same) {
      if (check.state === "failed" || check.state === "passed") open.delete(keyOf(check));
    }
  }
  return gatherEvidence(client, twins);
}
