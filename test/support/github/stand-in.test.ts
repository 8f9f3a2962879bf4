import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { execa } from "execa";
import { Probot, ProbotOctokit } from "probot";
import { expect, onTestFinished, test } from "vitest";
import { commitFiles } from "../git.js";
import { tempDir } from "../temp.js";
import { BOT, startGitHub } from "./index.js";
import { gitEnv } from "./model/git.js";

const at = { owner: "acme", repo: "widgets" };
const Octokit = ProbotOctokit.defaults((options) => ({
  ...options,
  retry: { enabled: false },
  throttle: { enabled: false },
}));

async function setUp(settings = {}) {
  const dir = tempDir();
  const github = await startGitHub({ dir });
  onTestFinished(() => github.close());
  const repo = await github.createRepository({ files: { "a.txt": "1\n2\n3\n" }, ...settings });

  const { APP_ID: appId, PRIVATE_KEY: privateKey, WEBHOOK_SECRET: secret } = github.env;
  const baseUrl = github.apiUrl;
  const probot = new Probot({ appId, privateKey, secret, baseUrl, Octokit, logLevel: "fatal" });
  const app = await probot.auth();
  const api = await probot.auth(repo.installationId);

  async function mint(scope = {}) {
    const request = { installation_id: repo.installationId, ...scope };
    return (await app.rest.apps.createInstallationAccessToken(request)).data.token;
  }

  async function clone(token) {
    const cwd = join(tempDir(), "clone");
    const url = repo.cloneUrl.replace("//", `//x-access-token:${token}@`);
    const options = { extendEnv: false, env: { ...gitEnv(), GIT_TERMINAL_PROMPT: "0" } };
    await execa("git", ["clone", url, cwd], options);

    return (branch, files) => {
      commitFiles(cwd, files);
      return execa("git", ["push", "origin", `HEAD:refs/heads/${branch}`], { ...options, cwd });
    };
  }

  const statusOf = async (path, token) =>
    (await fetch(baseUrl + path, { headers: { authorization: `Bearer ${token}` } })).status;

  return { github, repo, probot, app, api, mint, clone, statusOf };
}

test("the API checks the App's signature, and a token's scope and expiry", async () => {
  const { github, app, mint, statusOf } = await setUp();
  await github.createRepository({ name: "other" });
  const { token: jwt } = await app.auth({ type: "app" });
  const token = await mint({ repositories: ["widgets"], permissions: { contents: "read" } });

  expect(await statusOf("/app", jwt)).toBe(200);
  expect(await statusOf("/app", jwt.replace(/[^.]+$/, "AAAA"))).toBe(401);
  expect(await statusOf("/repos/acme/widgets", jwt)).toBe(401);
  expect(await statusOf("/repos/acme/widgets/contents/a.txt", token)).toBe(200);
  expect(await statusOf("/repos/acme/widgets/pulls", token)).toBe(403);
  expect(await statusOf("/repos/acme/other", token)).toBe(404);
  await expect(mint({ permissions: { workflows: "write" } })).rejects.toThrow("not granted");

  github.expireTokens();
  expect(await statusOf("/repos/acme/widgets", token)).toBe(401);
  expect(await statusOf("/nowhere", token)).toBe(404);
  expect(github.unknownRequests).toEqual(["GET /nowhere"]);
});

test("git refuses weak and expired tokens, and pushes that change workflows", async () => {
  const { github, repo, mint, clone } = await setUp();
  const readOnlyPush = await clone(await mint({ permissions: { contents: "read" } }));
  await expect(readOnlyPush("work", {})).rejects.toThrow("403");

  const push = await clone(await mint());
  await push("work", { "b.txt": "b" });
  expect(repo.readFile("work", "b.txt").toString()).toBe("b");
  expect(repo.pushes).toMatchObject([{ branch: "work", by: BOT, forced: false }]);

  repo.rejectPushes("GH013: Repository rule violations found");
  await expect(push("work", {})).rejects.toThrow("GH013");
  repo.rejectPushes(null);

  await repo.push({ files: { ".github/workflows/ci.yml": "on: push" } });
  await expect(push("stale", {})).rejects.toThrow("refusing to allow a GitHub App");
  await push("work", {});
  await expect(push("work", { ".github/workflows/x.yml": "" })).rejects.toThrow("x.yml");

  github.expireTokens();
  await expect(push("work", {})).rejects.toThrow("Authentication failed");
});

test("pull requests and comments are refused where GitHub refuses them", async () => {
  const { repo, api } = await setUp({ draftsUnsupported: true });
  await repo.push({ branch: "work", files: { "a.txt": "changed\n" } });
  const open = (fields) =>
    api.rest.pulls.create({ ...at, title: "Work", head: "work", base: "main", ...fields });

  await expect(open({ head: "gone" })).rejects.toThrow('"field":"head"');
  await expect(open({ base: "gone" })).rejects.toThrow('"field":"base"');
  await expect(open({ head: "main" })).rejects.toThrow("No commits between");
  await expect(open({ title: "x".repeat(257) })).rejects.toThrow("title is too long");
  await expect(open({ draft: true })).rejects.toThrow("Draft pull requests are not supported");
  await open();
  await expect(open()).rejects.toThrow("A pull request already exists for acme:work");

  const long = { ...at, issue_number: 1, body: "x".repeat(65_537) };
  await expect(api.rest.issues.createComment(long)).rejects.toThrow("body is too long");
});

test("Probot accepts the webhooks of people and of the App, and lists come in pages", async () => {
  const { github, repo, probot, api } = await setUp();
  const seen = [];
  probot.onAny(({ name, payload }) =>
    seen.push(`${name}.${payload.action} ${payload.sender.type}`),
  );
  const server = createServer(await probot.getNodeMiddleware()).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  github.deliverTo(`http://127.0.0.1:${server.address().port}/api/github/webhooks`);

  await repo.openIssue({ title: "Bug", labels: ["forge"] });
  expect(seen).toEqual(["issues.opened User", "issues.labeled User"]);

  const issue = { ...at, issue_number: 1 };
  for (const body of "abcd") await api.rest.issues.createComment({ ...issue, body });
  await github.settled();
  expect(seen.slice(2)).toEqual(Array(4).fill("issue_comment.created Bot"));

  const { listComments } = api.rest.issues;
  expect((await listComments({ ...issue, per_page: 100 })).data).toHaveLength(3);
  expect(await api.paginate(listComments, issue)).toHaveLength(4);
});

test("review threads follow their lines, and GraphQL is held to GitHub's rules", async () => {
  const { repo, api } = await setUp();
  const issue = await repo.openIssue({ title: "Bug" });
  const pull = await repo.openPull({ files: { "a.txt": "1\ntwo\n3\n" }, body: "Closes #1" });
  const comments = [2, 3].map((line) => ({ path: "a.txt", line, body: "Why?" }));
  const { threads } = await repo.review(pull.number, { comments, by: null });
  await repo.push({ branch: pull.head, files: { "a.txt": "0\n1\nTWO\n3\n" } });

  const reply = ({ id }) =>
    api.rest.pulls.createReplyForReviewComment({
      ...at,
      pull_number: 2,
      comment_id: id,
      body: "So",
    });
  const { data: answer } = await reply(threads[0].comments[0]);
  await expect(reply(answer)).rejects.toThrow("Replies to replies");
  await api.graphql(
    "mutation($id: ID!) { resolveReviewThread(input: { threadId: $id }) { thread { id } } }",
    { id: threads[0].id },
  );

  const query = (bounds) =>
    api.graphql(`{ repository(owner: "acme", name: "widgets") { pullRequest(number: 2) {
      reviewThreads(first: 9) { nodes { isOutdated isResolved line
        comments${bounds} { nodes { diffHunk author { __typename login } } } } } } } }`);
  await expect(query("")).rejects.toThrow("You must provide a `first` or `last`");
  await expect(query("(first: 101)")).rejects.toThrow("between 1 and 100");

  const [changed, moved] = (await query("(first: 9)")).repository.pullRequest.reviewThreads.nodes;
  expect(moved).toMatchObject({ isOutdated: false, isResolved: false, line: 4 });
  expect(changed).toMatchObject({ isOutdated: true, isResolved: true, line: null });
  expect(changed.comments.nodes).toMatchObject([
    { diffHunk: "@@ -1,3 +1,3 @@\n 1\n-2\n+two", author: null },
    { author: { __typename: "Bot", login: "forge" } },
  ]);

  await repo.merge(pull.number);
  expect(repo.readFile("main", "a.txt").toString()).toContain("TWO");
  expect(issue.state).toBe("closed");
});

test("a fault or a hold strikes before or after the write, as asked", async () => {
  const { github, repo, api } = await setUp();
  await repo.openIssue({ title: "Bug" });
  const post = (body) => api.rest.issues.createComment({ ...at, issue_number: 1, body });
  const bodies = () => repo.comments(1).map(({ body }) => body);
  const match = { method: "POST", path: /\/comments$/ };

  github.fail({ ...match, status: 502 });
  await expect(post("lost")).rejects.toMatchObject({ status: 502 });
  github.fail({ ...match, status: 502, afterEffect: true });
  await expect(post("kept")).rejects.toMatchObject({ status: 502 });

  const dropped = github.hold(match);
  dropped.reached.then(dropped.drop);
  await expect(post("dropped")).rejects.toThrow();

  const hold = github.hold(match);
  const posting = post("held");
  await hold.reached;
  expect(bodies()).toEqual(["kept"]);
  hold.release();
  await posting;
  expect(bodies()).toEqual(["kept", "held"]);
});

test("CI runs the pushed commit on each leg, and re-runs only what failed", async () => {
  const { github, repo, api, mint, clone } = await setUp();
  const command = 'cat a.txt; [ "$MATRIX" = 22 ] || [ "$GITHUB_RUN_ATTEMPT" = 2 ]';
  const push = await clone(await mint());
  await push("work", { "a.txt": "first\n" });
  await repo.openPull({ head: "work" });
  repo.enableCi({ command, matrix: [20, 22] });
  await push("work", { "a.txt": "second\n" });
  await github.settled();

  const { actions, checks } = api.rest;
  const ref = repo.head("work");
  const [run] = await api.paginate(actions.listWorkflowRunsForRepo, { ...at, head_sha: ref });
  const ofRun = { ...at, run_id: run.id };
  const [job] = await api.paginate(actions.listJobsForWorkflowRun, ofRun);
  const { data: log } = await actions.downloadJobLogsForWorkflowRun({ ...at, job_id: job.id });
  expect(run).toMatchObject({ conclusion: "failure", pull_requests: [{ number: 1 }] });
  expect(log).toMatch(/\.\d{7}Z second\n.*##\[error\]Process completed with exit code 1/);

  const completed = github.deliveries.filter(({ action }) => action === "completed");
  const events = completed.map(({ event }) => event);
  expect(events).toEqual(["check_run", "check_run", "check_suite", "workflow_run"]);

  await actions.reRunWorkflowFailedJobs(ofRun);
  await github.settled();
  const conclusions = async (filter) =>
    (await api.paginate(checks.listForRef, { ...at, ref, filter })).map((one) => one.conclusion);
  expect(await conclusions("latest")).toEqual(["success", "success"]);
  expect(await conclusions("all")).toContain("failure");
  await expect(actions.reRunWorkflowFailedJobs(ofRun)).rejects.toMatchObject({ status: 403 });
});

test("scripted findings are served as GitHub serves them", async () => {
  const { repo, api, mint } = await setUp();
  const { actions, checks, repos } = api.rest;
  const main = { ...at, ref: "main" };

  const run = await repo.reportWorkflow({ sha: "main", jobs: [{ name: "test" }] });
  const ofJob = { ...at, job_id: run.jobs[0].id };
  await expect(actions.downloadJobLogsForWorkflowRun(ofJob)).rejects.toMatchObject({ status: 404 });
  await repo.finishJob(run, "test", { conclusion: "failure", log: () => ["one\n", "two\n"] });
  const { data, url } = await actions.downloadJobLogsForWorkflowRun(ofJob);
  expect(data).toBe("one\ntwo\n");
  expect((await fetch(url, { headers: { authorization: await mint() } })).status).toBe(400);

  const { id } = await repo.reportCheck({ sha: "main", name: "lint", conclusion: "failure" });
  const takeOver = checks.update({ ...at, check_run_id: id, conclusion: "success" });
  await expect(takeOver).rejects.toMatchObject({ status: 403 });
  const own = { ...at, name: "Forge", head_sha: repo.head(), status: "completed" };
  await expect(checks.create(own)).rejects.toThrow('"field":"conclusion"');
  await checks.create({ ...own, conclusion: "neutral" });
  expect((await checks.listSuitesForRef(main)).data.total_count).toBe(3);

  const combined = async () => (await repos.getCombinedStatusForRef(main)).data;
  expect(await combined()).toMatchObject({ state: "pending", total_count: 0 });
  for (const state of ["pending", "error"]) await repo.reportStatus({ sha: "main", state });
  expect(await combined()).toMatchObject({ state: "failure", total_count: 1 });
});
