import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { createGitHubApp } from "../../src/github/app.js";
import { setCheckRun } from "../../src/github/check-runs.js";
import { createRedactor } from "../../src/text/redact.js";
import { startGitHub } from "../support/github/index.js";
import { tempDir } from "../support/temp.js";
import { appSettings } from "./settings.js";

const SECRET = "a-secret-that-a-test-quotes";

async function setUp() {
  const github = await startGitHub({ dir: tempDir() });
  onTestFinished(() => github.close());
  const repo = await github.createRepository({ files: { "a.test.js": "1\n" } });

  const app = createGitHubApp(
    appSettings(github),
    createRedactor([SECRET]),
    pino({ level: "silent" }),
  );
  const client = await app.open({
    id: String(repo.id),
    name: repo.fullName,
    installationId: String(repo.installationId),
    webUrl: github.url,
  });

  return { github, repo, publish: (check) => setCheckRun(client, repo.head(), check) };
}

function checkWith(length) {
  const annotations = Array.from({ length }, (_, index) => ({
    path: "a.test.js",
    line: index + 1,
    level: "warning",
    title: "Look",
    message: `Skipped, with ${SECRET}.`,
  }));
  const conclusion = length > 0 ? "action_required" : "success";
  return { conclusion, title: "Verified.", summary: `${length} findings`, annotations };
}

test("120 annotations each arrive once, also when publishing fails halfway and is repeated", async () => {
  const { github, repo, publish } = await setUp();

  github.fail({ method: "PATCH", path: /check-runs/, status: 403 });
  await expect(publish(checkWith(120))).rejects.toMatchObject({ status: 403 });
  await publish(checkWith(120));
  await publish(checkWith(120));

  expect(repo.checkRuns).toHaveLength(1);
  const [{ annotations }] = repo.checkRuns;
  expect(annotations.map(({ start_line }) => start_line)).toEqual(
    checkWith(120).annotations.map(({ line }) => line),
  );
  expect(JSON.stringify(annotations)).not.toContain(SECRET);
});

test("a new verdict rewrites the check run, unless that would keep old annotations", async () => {
  const { repo, publish } = await setUp();

  for (const findings of [0, 2, 0]) await publish(checkWith(findings));

  expect(repo.checkRuns).toMatchObject([
    { conclusion: "action_required", annotations: [{}, {}] },
    { conclusion: "success", annotations: [] },
  ]);
});
