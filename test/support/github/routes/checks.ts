import { checkRequest, createCheck, suiteFor, updateCheck } from "../ci/checks.js";
import { checkShape, latestChecks, statusShape, suiteShape } from "../ci/shapes.js";
import { resolveCommit } from "../model/git.js";
import { checkText, found, Refusal } from "../model/refusals.js";
import { access } from "../server/auth.js";
import { countedList, list, pageOf } from "../server/paging.js";
import { commitAt } from "./pulls.js";

function checkAt(c, level) {
  const repo = access(c, "checks", level);
  return { repo, check: found(repo.checkRuns.find(({ id }) => id === Number(c.req.param("id")))) };
}

function listChecks(c, repo, inSuite) {
  const { filter = "latest", check_name, status, app_id } = c.req.query();
  const all = repo.checkRuns.filter(({ suite }) => inSuite(suite));

  const checks = (filter === "all" ? all : latestChecks(all))
    .filter((check) => !check_name || check.name === check_name)
    .filter((check) => !status || check.status === status)
    .filter((check) => !app_id || check.suite.app.id === Number(app_id));
  return countedList(c, "check_runs", checks.reverse(), (check) => checkShape(repo, check));
}

async function statusesAt(c) {
  const repo = access(c, "statuses", "read");
  const sha = await commitAt(c, repo);
  return { repo, sha, statuses: repo.statuses.filter((status) => status.sha === sha) };
}

/** Pending also when there are no statuses at all. */
function combinedState(states) {
  if (states.includes("failure") || states.includes("error")) return "failure";
  return states.length === 0 || states.includes("pending") ? "pending" : "success";
}

export function checkRoutes(api) {
  api.get("/commits/:ref/check-runs", async (c) => {
    const repo = access(c, "checks", "read");
    const sha = await commitAt(c, repo);
    return listChecks(c, repo, (suite) => suite.sha === sha);
  });

  api.get("/check-suites/:id/check-runs", (c) =>
    listChecks(c, access(c, "checks", "read"), ({ id }) => id === Number(c.req.param("id"))),
  );

  api.get("/commits/:ref/check-suites", async (c) => {
    const repo = access(c, "checks", "read");
    const sha = await commitAt(c, repo);
    const appId = Number(c.req.query("app_id"));

    const suites = repo.checkSuites
      .filter((suite) => suite.sha === sha)
      .filter((suite) => !appId || suite.app.id === appId);
    return countedList(c, "check_suites", suites, (suite) => suiteShape(repo, suite));
  });

  api.post("/check-runs", async (c) => {
    const repo = access(c, "checks", "write");
    const { body, hub } = c.var;
    checkText("CheckRun", "name", body.name, { max: 256, required: true });
    checkRequest(body);

    const sha = await resolveCommit(repo, body.head_sha);
    if (sha !== body.head_sha) throw new Refusal(422, `No commit found for SHA: ${body.head_sha}`);
    return c.json(checkShape(repo, createCheck(repo, suiteFor(repo, sha, hub.app), body)), 201);
  });

  api.get("/check-runs/:id", (c) => {
    const { repo, check } = checkAt(c, "read");
    return c.json(checkShape(repo, check));
  });

  api.patch("/check-runs/:id", (c) => {
    const { repo, check } = checkAt(c, "write");
    if (check.suite.app !== c.var.hub.app) {
      throw new Refusal(403, "A check run can only be modified by the App that created it.");
    }

    checkRequest(c.var.body);
    return c.json(checkShape(repo, updateCheck(repo, check, c.var.body)));
  });

  api.get("/check-runs/:id/annotations", (c) =>
    c.json(pageOf(c, checkAt(c, "read").check.annotations)),
  );

  api.get("/commits/:ref/status", async (c) => {
    const { repo, sha, statuses } = await statusesAt(c);
    const latest = [...new Map(statuses.map((status) => [status.context, status])).values()];

    return c.json({
      sha,
      state: combinedState(latest.map(({ state }) => state)),
      total_count: latest.length,
      statuses: pageOf(c, latest).map((status) => statusShape(repo, status)),
    });
  });

  api.get("/commits/:ref/statuses", async (c) => {
    const { repo, statuses } = await statusesAt(c);
    return list(c, statuses.reverse(), (status) => statusShape(repo, status));
  });
}
