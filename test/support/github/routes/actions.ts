import { randomUUID } from "node:crypto";
import { jobShape, runShape } from "../ci/shapes.js";
import { jobsOf, rerunFailedJobs } from "../ci/workflows.js";
import { found, Refusal } from "../model/refusals.js";
import { access } from "../server/auth.js";
import { countedList } from "../server/paging.js";

const DOWNLOAD_LIFE_MS = 60_000;

function runAt(c, level) {
  const repo = access(c, "actions", level);
  return { repo, run: found(repo.workflowRuns.find(({ id }) => id === Number(c.req.param("id")))) };
}

function jobAt(c) {
  const repo = access(c, "actions", "read");
  const all = repo.workflowRuns.flatMap((run) => run.jobs.map((job) => ({ repo, run, job })));
  return found(all.find(({ job }) => job.id === Number(c.req.param("id"))));
}

export function actionRoutes(api) {
  api.get("/actions/runs", (c) => {
    const repo = access(c, "actions", "read");
    const { status, ...query } = c.req.query();
    const exact = {
      head_sha: query.head_sha,
      head_branch: query.branch,
      event: query.event,
      check_suite_id: query.check_suite_id,
    };

    const runs = repo.workflowRuns
      .map((run) => runShape(repo, run))
      .filter((run) => Object.entries(exact).every(([key, is]) => !is || String(run[key]) === is))
      .filter((run) => !status || [run.status, run.conclusion].includes(status));
    return countedList(c, "workflow_runs", runs.reverse(), (run) => run);
  });

  api.get("/actions/runs/:id", (c) => {
    const { repo, run } = runAt(c, "read");
    return c.json(runShape(repo, run));
  });

  api.get("/actions/runs/:id/jobs", (c) => {
    const { repo, run } = runAt(c, "read");
    const jobs = c.req.query("filter") === "all" ? run.jobs : jobsOf(run);
    return countedList(c, "jobs", jobs, (job) => jobShape(repo, run, job));
  });

  api.get("/actions/runs/:id/attempts/:attempt/jobs", (c) => {
    const { repo, run } = runAt(c, "read");
    const jobs = jobsOf(run, Number(c.req.param("attempt")));
    found(jobs.length > 0);
    return countedList(c, "jobs", jobs, (job) => jobShape(repo, run, job));
  });

  api.post("/actions/runs/:id/rerun-failed-jobs", (c) => {
    const { repo, run } = runAt(c, "write");
    rerunFailedJobs(repo, run);
    return c.json({}, 201);
  });

  api.get("/actions/jobs/:id", (c) => {
    const { repo, run, job } = jobAt(c);
    return c.json(jobShape(repo, run, job));
  });

  api.get("/actions/jobs/:id/logs", (c) => {
    const { job } = jobAt(c);
    found(job.check.status === "completed" && job.log !== null);

    const { hub } = c.var;
    const key = randomUUID();
    hub.downloads.set(key, { log: job.log, expiresAt: Date.now() + DOWNLOAD_LIFE_MS });
    return c.redirect(`${hub.storageUrl}/job-logs/${key}`, 302);
  });
}

async function* bytesOf(chunks) {
  for await (const chunk of chunks) yield Buffer.from(chunk);
}

export function downloadLog(c) {
  if (c.req.header("authorization")) throw new Refusal(400, "Storage takes no Authorization.");

  const { log, expiresAt } = found(c.var.hub.downloads.get(c.req.param("key")));
  if (expiresAt < Date.now()) throw new Refusal(403, "This link has expired.");

  const chunks = typeof log === "function" ? log() : [log];
  const stream = ReadableStream.from(bytesOf(chunks));
  return c.body(stream, 200, { "content-type": "text/plain" });
}
