import type { Hold } from "../domain/ci-check.js";
import type { RepositoryClient } from "./app.js";
import { AT_MOST_ONCE, unless } from "./transport.js";

const DOWNLOAD_DEADLINE_MS = 5 * 60_000;
const BROKEN_OFF = "\n[… log cut: the download broke off here …]\n";
const BAD_ENDS = ["failure", "timed_out", "cancelled"];

/** By the status or the conclusion of a workflow run or a check run. */
const HOLDS: Record<string, Hold> = {
  waiting: "permission",
  action_required: "permission",
  startup_failure: "bad_workflow",
};

export interface WorkflowRun {
  id: string;
  name: string;
  attempt: number;
  suiteId: string;
  url: string;
  pending: boolean;
  failed: boolean;
  hold: Hold | undefined;
  /** A later run of the same workflow, for the same event, has taken its place. */
  superseded: boolean;
}

export interface Job {
  id: string;
  checkId: string;
  failedStep: string | undefined;
  /** No runner ever took it up. */
  stepless: boolean;
}

export function holdIn(it: { status: string | null; conclusion: string | null }): Hold | undefined {
  return HOLDS[it.conclusion ?? it.status ?? ""];
}

/** None where Actions is turned off, or the App may not read it. */
export async function listWorkflowRuns(
  { octokit, at }: RepositoryClient,
  head_sha: string,
): Promise<WorkflowRun[]> {
  const parameters = { ...at, head_sha, per_page: 100 };
  const listing = octokit.paginate(octokit.rest.actions.listWorkflowRunsForRepo, parameters);
  const runs = (await unless([403, 404], listing)) ?? [];

  return runs.map((run) => ({
    id: String(run.id),
    name: run.name ?? run.path,
    attempt: run.run_attempt ?? 1,
    suiteId: String(run.check_suite_id),
    url: run.html_url,
    pending: run.status !== "completed" && !holdIn(run),
    failed: run.conclusion === "failure",
    hold: holdIn(run),
    superseded: runs.some(
      (it) => it.workflow_id === run.workflow_id && it.event === run.event && it.id > run.id,
    ),
  }));
}

/** A job's id is not always its check run's. */
export async function listJobs({ octokit, at }: RepositoryClient, runId: string): Promise<Job[]> {
  const parameters = { ...at, run_id: Number(runId), per_page: 100 };
  const listing = octokit.paginate(octokit.rest.actions.listJobsForWorkflowRun, parameters);

  return ((await unless([403, 404], listing)) ?? []).map((job) => ({
    id: String(job.id),
    checkId: job.check_run_url.split("/").at(-1) ?? "",
    failedStep: job.steps?.find(({ conclusion }) => BAD_ENDS.includes(conclusion ?? ""))?.name,
    stepless: job.steps?.length === 0,
  }));
}

/** The log as a stream of text. Undefined if it has expired or cannot be had. */
export async function openJobLog(
  { octokit, at }: RepositoryClient,
  jobId: string,
): Promise<AsyncIterable<string> | undefined> {
  // Octokit would follow the redirect and hold the whole log in one string.
  const parameters = { ...at, job_id: Number(jobId), request: { redirect: "manual" as const } };
  const answer = await unless(
    [403, 404, 410],
    octokit.rest.actions.downloadJobLogsForWorkflowRun(parameters),
  );
  const location = answer?.headers.location;
  if (!location) return undefined;

  const signal = AbortSignal.timeout(DOWNLOAD_DEADLINE_MS);
  const download = await fetch(location, { signal }).catch(() => undefined);
  if (download?.ok && download.body) return textOf(download.body);

  await download?.body?.cancel();
  return undefined;
}

async function* textOf(body: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  const decoder = new TextDecoder();

  try {
    for await (const bytes of body) yield decoder.decode(bytes, { stream: true });
  } catch {
    yield BROKEN_OFF;
  }
}

/** False if GitHub refuses: the App may not, or the run is too old or still going. */
export async function rerunFailedJobs(
  { octokit, at }: RepositoryClient,
  runId: string,
): Promise<boolean> {
  const parameters = { ...at, run_id: Number(runId), request: AT_MOST_ONCE };
  const call = octokit.rest.actions.reRunWorkflowFailedJobs(parameters);

  return (await unless([403, 404, 409, 422], call)) !== undefined;
}
