// Actions runs. A job is a check run with a log, and each attempt has its own jobs.
import { inBackground, nextId } from "../model/hub.js";
import { Refusal } from "../model/refusals.js";
import { emit } from "../model/webhooks.js";
import {
  announceCheck,
  applyToCheck,
  appNamed,
  newCheck,
  newSuite,
  updateCheck,
} from "./checks.js";
import { progressOf, runShape } from "./shapes.js";

const RERUNNABLE = ["failure", "timed_out", "cancelled"];

export function jobsOf(run, attempt = run.attempt) {
  return run.jobs.filter((job) => job.attempt === attempt);
}

function announceRun(repo, run, action) {
  const workflow = { id: run.workflowId, name: run.name, path: run.path, state: "active" };
  emit(repo, "workflow_run", "maintainer", { action, workflow, workflow_run: runShape(repo, run) });
}

function addJob(repo, run, { name, step = `Run ${name}`, perform }) {
  const id = nextId(repo.hub);
  const check = newCheck(repo, run.suite, name);
  check.page = `/actions/runs/${run.id}/job/${id}`;

  const job = { id, name, step, perform, check, attempt: run.attempt, log: null, started: true };
  run.jobs.push(job);
  return job;
}

/** A result with no conclusion leaves the job running. One with no log gives 404 for it. */
export function recordResult(repo, run, job, result) {
  const {
    conclusion,
    status = "in_progress",
    started = true,
    log = null,
    annotations,
    step,
  } = result;
  Object.assign(job, { log, started, step: step ?? job.step });
  updateCheck(repo, job.check, { status, conclusion, output: { annotations } });

  if (progressOf(repo, run.suite).status === "completed") announceRun(repo, run, "completed");
}

export async function performQueuedJobs(repo, run) {
  const queued = jobsOf(run).filter(({ check }) => check.status === "queued");
  for (const { check } of queued) announceCheck(repo, check, "created");
  announceRun(repo, run, "in_progress");

  for (const job of queued) {
    applyToCheck(job.check, { status: "in_progress" });
    recordResult(repo, run, job, await job.perform(run.attempt));
  }
  return run;
}

/** Each leg is `{ name, step, perform }`, and `perform(attempt)` gives that attempt's result. */
export function queueRun(repo, { sha, name, legs, event }) {
  const isPullHead = repo.pulls.some((pull) => pull.state === "open" && pull.headSha === sha);
  const sibling = repo.workflowRuns.find((other) => other.name === name);
  const run = {
    id: nextId(repo.hub),
    sha,
    name,
    event: event ?? (isPullHead ? "pull_request" : "push"),
    path: `.github/workflows/${name.toLowerCase().replace(/\W+/g, "-")}.yml`,
    workflowId: sibling?.workflowId ?? nextId(repo.hub),
    suite: newSuite(repo, sha, appNamed(repo.hub, "github-actions")),
    attempt: 1,
    jobs: [],
  };
  repo.workflowRuns.push(run);

  for (const leg of legs) addJob(repo, run, leg);
  announceRun(repo, run, "requested");
  return run;
}

/** A run that awaits approval, or whose file is invalid, ends without a job. */
export function endWithoutJobs(repo, run, conclusion) {
  run.suite.conclusion = conclusion;
  announceRun(repo, run, "completed");
  return run;
}

/** The jobs that passed are carried into the new attempt, under new ids. */
export function rerunFailedJobs(repo, run) {
  const previous = jobsOf(run);
  const failed = ({ check }) => RERUNNABLE.includes(check.conclusion);
  if (progressOf(repo, run.suite).status !== "completed") {
    throw new Refusal(403, "This workflow is already running");
  }
  if (!previous.some(failed)) throw new Refusal(403, "This workflow run cannot be retried");

  run.attempt += 1;
  for (const old of previous) {
    const job = addJob(repo, run, old);
    if (failed(old)) continue;

    job.log = old.log;
    applyToCheck(job.check, { conclusion: old.check.conclusion });
  }
  inBackground(repo.hub, performQueuedJobs(repo, run));
}
