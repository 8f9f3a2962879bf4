// The stand-in may share Forge's mistakes. `emulate` is a GitHub that other people wrote.
import { once } from "node:events";
import { createServer } from "node:net";
import { Octokit } from "@octokit/rest";
import { createEmulator } from "emulate";
import { afterAll, beforeAll, expect, test } from "vitest";
import { commentOnce, listComments, showComment } from "../../src/github/comments.js";
import { getIssue } from "../../src/github/issues.js";
import { getPull, openPullOnce, setPullBody } from "../../src/github/pulls.js";
import { canWrite, readConfigFile } from "../../src/github/repository.js";
import { listReviews } from "../../src/github/reviews.js";
import { APP_ID, appAt, newPrivateKey } from "./settings.js";

const at = { owner: "maintainer", repo: "widgets" };
const privateKey = newPrivateKey();

const seed = {
  tokens: { "maintainers-token": { login: "maintainer", scopes: ["repo"] } },
  github: {
    users: ["maintainer", "admin", "triager", "outsider"].map((login) => ({ login })),
    repos: ["widgets", "other"].map((name) => ({
      owner: at.owner,
      name,
      private: true,
      auto_init: true,
    })),
    apps: [
      {
        app_id: APP_ID,
        slug: "forge",
        name: "Forge",
        private_key: privateKey,
        permissions: {
          contents: "write",
          issues: "write",
          pull_requests: "write",
          metadata: "read",
        },
        installations: [{ installation_id: 100, account: at.owner, repository_selection: "all" }],
      },
    ],
  },
};

const github = {};

/** emulate cannot choose a port itself. */
async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();

  await once(server.close(), "close");
  return port;
}

beforeAll(async () => {
  const port = await freePort();
  const baseUrl = `http://127.0.0.1:${port}`;

  github.emulator = await createEmulator({ service: "github", port, baseUrl, seed });
  github.person = new Octokit({ baseUrl, auth: "maintainers-token" }).rest;

  const { data } = await github.person.repos.get(at);
  github.client = await appAt(baseUrl, privateKey).open({
    id: String(data.id),
    name: data.full_name,
    installationId: "100",
    cloneUrl: data.clone_url,
    webUrl: data.html_url,
    defaultBranch: data.default_branch,
  });
});

afterAll(() => github.emulator.close());

async function commit(branch, path, text) {
  const content = Buffer.from(text).toString("base64");
  const change = { ...at, branch, path, content, message: `Add ${path}` };

  return (await github.person.repos.createOrUpdateFileContents(change)).data.commit.sha;
}

test("the App's key is accepted, and another key is not", async () => {
  expect(github.client.app).toMatchObject({ slug: "forge", committer: { name: "forge[bot]" } });

  await expect(appAt(github.emulator.url).describe()).rejects.toMatchObject({ status: 401 });
});

test("a token for git reaches one repository's contents, as far as was asked", async () => {
  const { token } = await github.client.remote("read");
  const { repos } = new Octokit({ baseUrl: github.emulator.url, auth: token }).rest;
  const file = { ...at, path: "README.md" };
  const change = { ...at, path: "new.txt", content: "YQ==", message: "Add a file" };

  expect((await repos.getContent(file)).status).toBe(200);
  await expect(repos.getContent({ ...file, repo: "other" })).rejects.toHaveProperty("status", 403);
  await expect(repos.createOrUpdateFileContents(change)).rejects.toHaveProperty("status", 403);
  expect(github.client.redact(`token ${token}`)).not.toContain(token);
});

test("an issue is read, commented on once, and its status comment is edited", async () => {
  const { client, person } = github;
  const { number } = (await person.issues.create({ ...at, title: "Broken" })).data;

  expect(await getIssue(client, number)).toMatchObject({
    title: "Broken",
    body: null,
    author: at.owner,
    open: true,
  });
  expect(await getIssue(client, 999)).toBeUndefined();

  await commentOnce(client, number, "notice", "Hello");
  await commentOnce(client, number, "notice", "Hello again");
  const knownId = await showComment(client, { number, key: "status" }, "Queued");
  await showComment(client, { number, key: "status", knownId }, "Done");

  expect(await listComments(client, number)).toMatchObject([
    { own: true, bot: true, body: expect.stringMatching(/^Hello\n/) },
    { id: knownId, body: expect.stringMatching(/^Done\n/) },
  ]);
});

test("a pull request is opened once, edited, and read with its reviews", async () => {
  const { client, person } = github;
  const { object } = (await person.git.getRef({ ...at, ref: "heads/main" })).data;
  await person.git.createRef({ ...at, ref: "refs/heads/forge/issue-1", sha: object.sha });
  const sha = await commit("forge/issue-1", "fix.txt", "Mended\n");

  const wanted = { head: "forge/issue-1", base: "main", title: "Mend", draft: true };
  const { number } = await openPullOnce(client, { ...wanted, sha, body: "First" });
  expect(await openPullOnce(client, { ...wanted, sha, body: "First" })).toMatchObject({ number });

  await setPullBody(client, number, "Second");
  await person.pulls.createReview({ ...at, pull_number: number, event: "COMMENT", body: "Hm" });

  expect(await getPull(client, number)).toMatchObject({
    ...wanted,
    body: "Second",
    headSha: sha,
    open: true,
    fromFork: false,
  });
  expect(await listReviews(client, number)).toMatchObject([{ state: "COMMENTED", body: "Hm" }]);
  expect(await getIssue(client, number)).toBeUndefined();
});

// emulate reports a writer's permission as "push", where GitHub says "write": so this is an admin.
test("write access is told from triage access and from none", async () => {
  const { client, person } = github;
  await person.repos.addCollaborator({ ...at, username: "admin", permission: "admin" });
  await person.repos.addCollaborator({ ...at, username: "triager", permission: "triage" });

  const logins = ["maintainer", "admin", "triager", "outsider", "nobody"];
  const answers = await Promise.all(logins.map((login) => canWrite(client, login)));

  expect(answers).toEqual([true, true, false, false, false]);
});

test("forge.yml is read from the default branch", async () => {
  expect(await readConfigFile(github.client)).toBeUndefined();

  const text = "label: größe\n";
  await commit("main", ".github/forge.yml", text);

  expect(await readConfigFile(github.client)).toEqual({ path: ".github/forge.yml", text });
});
