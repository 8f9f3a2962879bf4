// `npx tsx test/store/samples/write-release.ts NAME CHECKOUT`: plays a short flow against the built
// Forge in CHECKOUT, and stores its database, its backup and the repository in the new folder NAME.
import "../../support/loopback-guard.mjs";

import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { brotliCompressSync, constants, gunzipSync } from "node:zlib";
import { finish, renameAndAnswer } from "../../e2e/revision.js";
import { ADMIN_TOKEN, runForge, startForge } from "../../support/forge-process.js";
import { CHECK, fix, plan, project, write } from "../../support/project.js";
import { call, startScriptedModel } from "../../support/scripted-model.js";
import {
  BACKUP,
  DRAFT,
  folderOf,
  LESSON,
  play,
  STORE,
  settingsFor,
  startSampleGitHub,
} from "./release.js";

const [name, checkout] = process.argv.slice(2);
if (!checkout) throw new Error("Give the release's name, and the path of its built checkout.");
if (existsSync(folderOf(name))) throw new Error(`The samples of ${name} are never written again.`);

const steps = [
  ...fix,
  renameAndAnswer,
  finish,
  plan([DRAFT.path, "test/divide.test.js"], [{ id: "C1", check: CHECK }]),
  write(DRAFT.path, DRAFT.content),
  call("request_human_review", { stage: "question", summary: "Round, or not?" }),
];

const dir = realpathSync(mkdtempSync(join(tmpdir(), "forge-sample-")));
const out = join(dir, "out");
const github = await startSampleGitHub(join(dir, "github"));
const model = await startScriptedModel(
  () => steps.shift(),
  () => ({ text: JSON.stringify({ verdict: "new", text: LESSON, paths: ["src/**"] }) }),
);

const env = settingsFor(github, model, join(dir, "data"));
const options = { cwd: dir, env, bin: resolve(checkout, "dist/cli/main.js") };

try {
  mkdirSync(out);
  const repo = await github.createRepository({ files: project() });
  const forge = await startForge(options);
  github.deliverTo(forge.webhookUrl);
  await play(repo, forge).finally(() => forge.stop());
  await github.saveRepository(repo, out);

  const tar = execFileSync(
    "tar",
    ["-c", "--sort=name", "--owner=0", "--group=0", "--numeric-owner", "database"],
    { cwd: env.FORGE_DATA_DIR, maxBuffer: 2 ** 28 },
  );

  const { code, stderr } = await runForge(["backup", join(out, BACKUP)], options);
  if (code !== 0) throw new Error(stderr);

  const contents = Buffer.concat([
    tar,
    gunzipSync(readFileSync(join(out, BACKUP))),
    readFileSync(join(out, "repository.json")),
  ]);
  const found = [
    ...[dir, resolve(checkout), process.cwd(), process.execPath],
    ...[env.OPENAI_API_KEY, ADMIN_TOKEN, env.WEBHOOK_SECRET, "PRIVATE KEY"],
    ...github.tokens.map(({ token }) => token),
  ].find((it) => contents.includes(it));
  if (found) throw new Error(`The samples would hold "${found}", so they were not stored.`);

  // The largest window, because the database is mostly a copy of its two templates.
  const params = { [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS };
  writeFileSync(join(out, STORE), brotliCompressSync(tar, { params }));

  cpSync(out, folderOf(name), { recursive: true });
  console.log(`Wrote ${folderOf(name)}.`);
} finally {
  await model.close();
  await github.close();
  rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
}
