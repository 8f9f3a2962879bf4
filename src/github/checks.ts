import type { Annotation, Check } from "../domain/ci-check.js";
import { lines } from "../text/words.js";
import { holdIn, listWorkflowRuns, type WorkflowRun } from "./actions.js";
import type { RepositoryClient } from "./app.js";
import { unless } from "./transport.js";

const MOST_ANNOTATIONS = 300;
const TIME_LIMIT = /exceeded the maximum execution time|\btimed out\b/i;

const STATES: Record<string, Check["state"]> = {
  success: "passed",
  failure: "failed",
  timed_out: "failed",
  error: "failed",
  pending: "pending",
};

export interface CommitChecks {
  /** The latest result of each check. Forge's own are left out. */
  checks: Check[];
  /** Also true for a workflow run that has no job yet. */
  pending: boolean;
}

export async function readChecks(client: RepositoryClient, sha: string): Promise<CommitChecks> {
  const runs = await listWorkflowRuns(client, sha);
  const jobs = await checkRuns(client, sha, runs);
  const checks = [...jobs, ...heldRuns(runs, jobs), ...(await statuses(client, sha))];

  return {
    checks,
    pending:
      checks.some(({ state }) => state === "pending") ||
      runs.some(({ pending, superseded }) => pending && !superseded),
  };
}

/** A run that awaits approval, or whose file is invalid, has no job to say so. */
function heldRuns(runs: WorkflowRun[], jobs: Check[]): Check[] {
  return runs.flatMap(({ id, name, url, superseded, failed, ...run }) => {
    const own = jobs.filter(({ workflowRun }) => workflowRun?.id === id);
    const hold = run.hold ?? (failed && own.length === 0 ? "bad_workflow" : undefined);
    if (!hold || superseded || own.some(({ state }) => state === "held")) return [];

    const check = { id: `run-${id}`, source: name, name, url, output: "", hasAnnotations: false };
    return { ...check, state: "held", hold };
  });
}

async function checkRuns(
  client: RepositoryClient,
  ref: string,
  runs: WorkflowRun[],
): Promise<Check[]> {
  const { octokit, at, app } = client;
  const found = await octokit.paginate(octokit.rest.checks.listForRef, {
    ...at,
    ref,
    per_page: 100,
  });

  const checks: Check[] = [];
  for (const check of found.toReversed()) {
    const run = runs.find(({ suiteId }) => suiteId === String(check.check_suite?.id));
    if (check.app?.slug === app.slug || run?.superseded) continue;

    const { title, summary, text, annotations_count } = check.output;
    const hold = holdIn(check);
    const result = check.status === "completed" ? STATES[check.conclusion ?? ""] : "pending";
    const read: Check = {
      id: String(check.id),
      source: run?.name ?? check.app?.slug ?? "check",
      name: check.name,
      state: hold ? "held" : (result ?? "ignored"),
      hold,
      timedOut: check.conclusion === "timed_out",
      url: check.html_url ?? undefined,
      output: lines(title ?? "", summary ?? "", text ?? ""),
      hasAnnotations: annotations_count > 0,
      workflowRun: run && { id: run.id, attempt: run.attempt },
    };

    const ranOut = check.conclusion === "cancelled" && (await reachedTimeLimit(client, read));
    checks.push(ranOut ? { ...read, state: "failed", timedOut: true } : read);
  }
  return checks;
}

/** Actions cancels a job at its time limit. Only an annotation tells that from a person's cancel. */
async function reachedTimeLimit(client: RepositoryClient, check: Check): Promise<boolean> {
  const annotations = check.hasAnnotations ? await listAnnotations(client, check.id) : [];
  return [check.output, ...annotations.map((it) => it.message)].some((it) => TIME_LIMIT.test(it));
}

/** The combined status is no use: it is "pending" when there are no statuses at all. */
async function statuses({ octokit, at }: RepositoryClient, ref: string): Promise<Check[]> {
  const parameters = { ...at, ref, per_page: 100 };
  const listing = octokit.paginate(octokit.rest.repos.listCommitStatusesForRef, parameters);
  const newestFirst = (await unless([403], listing)) ?? [];
  const latest = new Map(newestFirst.toReversed().map((status) => [status.context, status]));

  return [...latest.values()].map((status) => ({
    id: `status-${status.id}`,
    source: "status",
    name: status.context,
    state: STATES[status.state] ?? "ignored",
    url: status.target_url ?? undefined,
    output: status.description ?? "",
    hasAnnotations: false,
  }));
}

/** Those that report a failure. */
export async function listAnnotations(
  { octokit, at }: RepositoryClient,
  checkId: string,
): Promise<Annotation[]> {
  const parameters = { ...at, check_run_id: Number(checkId), per_page: 100 };
  let seen = 0;

  const listing = octokit.paginate(octokit.rest.checks.listAnnotations, parameters, (page, end) => {
    seen += page.data.length;
    if (seen >= MOST_ANNOTATIONS) end();
    return page.data;
  });

  return ((await unless([404], listing)) ?? [])
    .filter(({ annotation_level }) => annotation_level === "failure")
    .map(({ path, start_line, message }) => ({ path, line: start_line, message: message ?? "" }));
}

/** The open pull requests whose head is this commit. */
export async function pullsAt(
  { octokit, at }: RepositoryClient,
  sha: string,
): Promise<{ number: number; head: string }[]> {
  const listing = octokit.paginate(octokit.rest.repos.listPullRequestsAssociatedWithCommit, {
    ...at,
    commit_sha: sha,
    per_page: 100,
  });

  return ((await unless([404, 422], listing)) ?? [])
    .filter(({ state, head }) => state === "open" && head.sha === sha)
    .map(({ number, head }) => ({ number, head: head.ref }));
}

/** The base branch's tip, which CI merges with, and the commit that the pull request last saw there. */
export async function baseCommits(
  { octokit, at }: RepositoryClient,
  pull_number: number,
): Promise<string[]> {
  const { base } = (await octokit.rest.pulls.get({ ...at, pull_number })).data;
  const tip = await unless([404], octokit.rest.git.getRef({ ...at, ref: `heads/${base.ref}` }));

  return [...new Set([tip?.data.object.sha ?? base.sha, base.sha])];
}
