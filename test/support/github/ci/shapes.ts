import { apiUrl, appShape, repositoryShape, userShape, webUrl } from "../model/shapes.js";

const WORST_FIRST = [
  "action_required",
  "failure",
  "timed_out",
  "startup_failure",
  "cancelled",
  "stale",
  "success",
  "neutral",
  "skipped",
];

/** A re-run hides the earlier check of the same name in its suite. */
export function latestChecks(checks) {
  return checks.filter(
    (check) =>
      check === checks.findLast((one) => one.suite === check.suite && one.name === check.name),
  );
}

function checksOf(repo, suite) {
  return latestChecks(repo.checkRuns.filter((check) => check.suite === suite));
}

export function progressOf(repo, suite) {
  const checks = checksOf(repo, suite);
  if (suite.conclusion) return { status: "completed", conclusion: suite.conclusion };
  if (checks.some(({ status }) => status === "waiting")) {
    return { status: "waiting", conclusion: null };
  }
  if (suite.rerequested || checks.every(({ status }) => status === "queued"))
    return { status: "queued", conclusion: null };
  if (checks.some(({ status }) => status !== "completed")) {
    return { status: "in_progress", conclusion: null };
  }

  const conclusions = checks.map(({ conclusion }) => conclusion);
  const conclusion = WORST_FIRST.find((one) => conclusions.includes(one)) ?? conclusions[0];
  return { status: "completed", conclusion };
}

/** Open pull requests on the suite's commit or branch. Those from forks are never listed. */
function linkedPulls(repo, { sha, branch }) {
  const side = (ref, at) => ({
    ref,
    sha: at,
    repo: { id: repo.id, name: repo.name, url: apiUrl(repo) },
  });

  return repo.pulls
    .filter((pull) => pull.state === "open" && !pull.fork)
    .filter((pull) => pull.headSha === sha || pull.head === branch)
    .map((pull) => ({
      id: pull.id,
      number: pull.number,
      url: apiUrl(repo, `/pulls/${pull.number}`),
      head: side(pull.head, pull.headSha),
      base: side(pull.base, pull.baseSha),
    }));
}

export function suiteShape(repo, suite) {
  return {
    id: suite.id,
    node_id: `CS_${suite.id}`,
    head_sha: suite.sha,
    head_branch: suite.branch,
    ...progressOf(repo, suite),
    app: appShape(repo.hub, suite.app),
    pull_requests: linkedPulls(repo, suite),
    latest_check_runs_count: checksOf(repo, suite).length,
    url: apiUrl(repo, `/check-suites/${suite.id}`),
    check_runs_url: apiUrl(repo, `/check-suites/${suite.id}/check-runs`),
    created_at: suite.createdAt,
    updated_at: suite.updatedAt,
  };
}

function checkFields(repo, check) {
  return {
    name: check.name,
    head_sha: check.suite.sha,
    status: check.status,
    conclusion: check.conclusion,
    started_at: check.startedAt,
    completed_at: check.completedAt,
    html_url: webUrl(repo, check.page),
  };
}

/** REST gives only the suite's id; the webhook has the whole suite. */
export function checkShape(repo, check) {
  const url = apiUrl(repo, `/check-runs/${check.id}`);
  return {
    ...checkFields(repo, check),
    id: check.id,
    node_id: `CR_${check.id}`,
    url,
    external_id: check.externalId,
    details_url: check.detailsUrl ?? webUrl(repo, check.page),
    output: {
      ...check.output,
      annotations_count: check.annotations.length,
      annotations_url: `${url}/annotations`,
    },
    check_suite: { id: check.suite.id },
    app: appShape(repo.hub, check.suite.app),
    pull_requests: linkedPulls(repo, check.suite),
  };
}

export function runShape(repo, run) {
  const { suite } = run;
  const url = apiUrl(repo, `/actions/runs/${run.id}`);
  return {
    id: run.id,
    node_id: `WFR_${run.id}`,
    name: run.name,
    display_title: run.name,
    path: run.path,
    workflow_id: run.workflowId,
    run_number: repo.workflowRuns.indexOf(run) + 1,
    run_attempt: run.attempt,
    event: run.event,
    head_sha: suite.sha,
    head_branch: suite.branch,
    ...progressOf(repo, suite),
    check_suite_id: suite.id,
    pull_requests: linkedPulls(repo, suite),
    repository: repositoryShape(repo),
    head_repository: repositoryShape(repo),
    url,
    jobs_url: `${url}/jobs`,
    html_url: webUrl(repo, `/actions/runs/${run.id}`),
    created_at: suite.createdAt,
    run_started_at: suite.createdAt,
    updated_at: suite.updatedAt,
  };
}

export function jobShape(repo, run, job) {
  const { check } = job;
  const steps = [
    { name: "Set up job", conclusion: "success" },
    { name: job.step, conclusion: check.conclusion },
    { name: "Complete job", conclusion: "success" },
  ].map((step, index) => ({ ...step, number: index + 1, status: "completed" }));

  return {
    ...checkFields(repo, check),
    id: job.id,
    run_id: run.id,
    run_attempt: job.attempt,
    workflow_name: run.name,
    head_branch: run.suite.branch,
    steps: check.status === "completed" && job.started ? steps : [],
    url: apiUrl(repo, `/actions/jobs/${job.id}`),
    run_url: apiUrl(repo, `/actions/runs/${run.id}`),
    check_run_url: apiUrl(repo, `/check-runs/${check.id}`),
  };
}

export function statusShape(repo, { sha, by, ...status }) {
  return { ...status, url: apiUrl(repo, `/statuses/${sha}`), creator: userShape(repo.hub, by) };
}
