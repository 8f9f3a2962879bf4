// How a test gives a repository CI: really run, or scripted. A `sha` may also be a branch.
import { mergesCleanly, requireCommit } from "../model/git.js";
import { inBackground } from "../model/hub.js";
import { addStatus, appNamed, createCheck, suiteFor, updateCheck } from "./checks.js";
import { runJob } from "./runner.js";
import {
  endWithoutJobs,
  jobsOf,
  performQueuedJobs,
  queueRun,
  recordResult,
  rerunFailedJobs,
} from "./workflows.js";

function queueRealRun(repo, sha, { name = "CI", job = "test", command, matrix = [null] }) {
  const legs = matrix.map((value) => ({
    name: value === null ? job : `${job} (${value})`,
    step: `Run ${command.split("\n")[0]}`,
    perform(attempt) {
      const env = { MATRIX: String(value ?? ""), GITHUB_RUN_ATTEMPT: String(attempt) };
      return runJob(repo, { sha, command, env });
    },
  }));
  return queueRun(repo, { sha, name, legs });
}

/** As on GitHub, a pull request that conflicts with its base gets no run. */
async function startOnPull(repo, { base, headSha }) {
  if ((await mergesCleanly(repo, repo.tips.get(base), headSha)) === false) return;

  for (const workflow of repo.workflows) {
    inBackground(repo.hub, performQueuedJobs(repo, queueRealRun(repo, headSha, workflow)));
  }
}

/** From now on `command` runs on every pull request's head, once for each `$MATRIX` value. */
export function enableCi(repo, workflow) {
  repo.workflows.push(workflow);
  repo.onPullHead = (pull) => startOnPull(repo, pull);
}

/** `rerun` is the next attempt's result, and may have its own. Without it the result repeats. */
function scriptedResult(result, attempt) {
  return attempt > 1 && result.rerun ? scriptedResult(result.rerun, attempt - 1) : result;
}

export function ciActions(repo) {
  return {
    async runCi(ref = repo.defaultBranch) {
      const sha = await requireCommit(repo, ref);
      const runs = repo.workflows.map((workflow) => queueRealRun(repo, sha, workflow));
      const done = Promise.all(runs.map((run) => performQueuedJobs(repo, run)));

      inBackground(repo.hub, done);
      return done;
    },

    /**
     * A job is `{ name, conclusion, log, annotations, step, rerun }`. Its log is served as given:
     * text, or a function that makes a stream or an iterable. With no conclusion it keeps running,
     * or with `status: "waiting"` awaits approval. With `started: false` it has no steps. A run with
     * a `conclusion` of its own has no jobs.
     */
    async reportWorkflow({ sha, name = "CI", event, jobs = [], conclusion }) {
      const legs = jobs.map((job) => ({
        name: job.name,
        perform: (attempt) => scriptedResult(job, attempt),
      }));
      const run = queueRun(repo, { sha: await requireCommit(repo, sha), name, event, legs });
      return conclusion ? endWithoutJobs(repo, run, conclusion) : performQueuedJobs(repo, run);
    },

    rerun: (run) => rerunFailedJobs(repo, run),

    finishJob(run, name, result) {
      const job = jobsOf(run).find((candidate) => candidate.name === name);
      recordResult(repo, run, job, result);
      return job;
    },

    /** Carries on the App's unfinished check of this name, if there is one. `app` is a slug. */
    async reportCheck({ sha, app = "other-ci", output, annotations, ...rest }) {
      const suite = suiteFor(repo, await requireCommit(repo, sha), appNamed(repo.hub, app));
      const fields = { ...rest, output: { annotations, ...output } };
      const unfinished = repo.checkRuns.find(
        (check) => check.suite === suite && check.name === rest.name && !check.conclusion,
      );
      return unfinished ? updateCheck(repo, unfinished, fields) : createCheck(repo, suite, fields);
    },

    /** Takes `{ sha, state, context, description, targetUrl }`. */
    async reportStatus(status) {
      return addStatus(repo, { ...status, sha: await requireCommit(repo, status.sha) });
    },
  };
}
