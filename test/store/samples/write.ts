// `npm run sample`: plays a short flow against the built Forge, and stores its backup as the sample
// of the newest schema version.
import "../../support/loopback-guard.mjs";

import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { MIGRATIONS } from "../../../src/store/migrations/migrate.js";
import { finish, renameAndAnswer } from "../../e2e/revision.js";
import { ADMIN_TOKEN, runForge, startForge } from "../../support/forge-process.js";
import { startGitHub } from "../../support/github/index.js";
import { fix, project } from "../../support/project.js";
import { call, startScriptedModel } from "../../support/scripted-model.js";
import { play } from "./release.js";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const SAMPLE = new URL(`version-${MIGRATIONS.length}.jsonl.gz`, import.meta.url);
const MODEL_KEY = "model-key-0123456789";

const LESSON = { verdict: "new", text: "Operands get whole words as names.", paths: ["src/**"] };
const QUESTION = call("request_human_review", { stage: "question", summary: "Round, or not?" });

function requireAbsent(text, unwanted) {
  const found = unwanted.find((it) => text.includes(it));
  if (found) throw new Error(`The sample would hold "${found}", so it was not stored.`);
}

const dir = realpathSync(mkdtempSync(join(tmpdir(), "forge-sample-")));
const steps = [...fix, renameAndAnswer, finish, QUESTION];
const github = await startGitHub({ dir: join(dir, "github") });
const model = await startScriptedModel(
  () => steps.shift(),
  () => ({ text: JSON.stringify(LESSON) }),
);

const env = {
  ...github.env,
  OPENAI_BASE_URL: model.url,
  OPENAI_API_KEY: MODEL_KEY,
  FORGE_MODEL: "scripted",
  FORGE_MODEL_PRICE_INPUT: "1",
  FORGE_MODEL_PRICE_OUTPUT: "4",
  FORGE_DATA_DIR: join(dir, "data"),
};

try {
  const forge = await startForge({ cwd: dir, env });
  github.deliverTo(forge.webhookUrl);
  const repo = await github.createRepository({ files: project() });
  await play(repo, forge).finally(() => forge.stop());

  const { code, stdout, stderr } = await runForge(["backup", "sample"], { cwd: dir, env });
  if (code !== 0) throw new Error(stderr);

  const text = gunzipSync(readFileSync(join(dir, "sample")));
  const keys = [MODEL_KEY, ADMIN_TOKEN, env.WEBHOOK_SECRET, "PRIVATE KEY"];
  const tokens = github.tokens.map(({ token }) => token);
  requireAbsent(text, [dir, ROOT, process.execPath, ...keys, ...tokens]);

  writeFileSync(SAMPLE, gzipSync(text, { level: 9 }));
  console.log(stdout.replace(join(dir, "sample"), fileURLToPath(SAMPLE)).trim());
} finally {
  await model.close();
  await github.close();
  rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
}
