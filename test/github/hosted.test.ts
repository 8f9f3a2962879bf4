import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createGitHubApp } from "../../src/github/app.js";
import { listComments } from "../../src/github/comments.js";
import { listThreads } from "../../src/github/reviews.js";
import { createRedactor } from "../../src/text/redact.js";
import { log } from "../store/stores.js";
import { startGitHub } from "../support/github/index.js";
import { tempDir } from "../support/temp.js";

test("tokens, pages and GraphQL work on the API's own host, through the operator's proxy", async () => {
  const github = await startGitHub({ dir: join(tempDir(), "github") });
  onTestFinished(() => github.close());

  const repo = await github.createRepository({ files: { "a.js": "a\n" } });
  const { number } = await repo.openPull({ files: { "a.js": "b\n" } });
  for (const body of "1234") await repo.comment(number, body);
  await repo.review(number, { comments: [{ path: "a.js", line: 1, body: "Why?" }] });

  const { apiUrl: githubApiUrl, proxyUrl } = await github.behindProxy();
  for (const [name, value] of Object.entries({ http_proxy: proxyUrl, no_proxy: "localhost" })) {
    vi.stubEnv(name, value);
  }
  onTestFinished(() => void vi.unstubAllEnvs());

  const { APP_ID, PRIVATE_KEY: privateKey, WEBHOOK_SECRET: webhookSecret } = github.env;
  const settings = { appId: Number(APP_ID), privateKey, webhookSecret, githubApiUrl };
  const client = await createGitHubApp(settings, createRedactor([]), log).open({
    id: String(repo.id),
    installationId: String(repo.installationId),
    name: repo.fullName,
    cloneUrl: repo.cloneUrl,
    webUrl: github.url,
  });

  expect((await listComments(client, number)).map(({ body }) => body)).toEqual([..."1234"]);
  expect(await listThreads(client, number)).toMatchObject([{ comments: [{ body: "Why?" }] }]);
  expect(github.unknownRequests).toEqual([]);

  await expect(client.octokit.request("GET /api/v3/app")).rejects.toMatchObject({ status: 404 });
});
