// Today's Forge takes over from a released one. test/store/samples/write-release.ts made the data.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { describe, expect, onTestFailed, onTestFinished, test } from "vitest";
import {
  BACKUP,
  DRAFT,
  folderOf,
  LESSON,
  STORE,
  settingsFor,
  startSampleGitHub,
} from "../store/samples/release.js";
import { runForge, startForge, until } from "../support/forge-process.js";
import { sandboxKind } from "../support/machine.js";
import { commit, write } from "../support/project.js";
import { startScriptedModel } from "../support/scripted-model.js";
import { tempDir } from "../support/temp.js";
import { statuses } from "../support/world.js";

const RELEASES = ["0987d84"];

const ISSUE = 3;
const TEST = 'require("assert").equal(require("../src/divide.js").divide(1, 2), 0.5);\n';

function unpackStore(folder, { env }) {
  mkdirSync(env.FORGE_DATA_DIR, { mode: 0o700 });
  const input = brotliDecompressSync(readFileSync(join(folder, STORE)));
  execFileSync("tar", ["-xf", "-", "--no-same-owner"], { cwd: env.FORGE_DATA_DIR, input });
}

async function restoreBackup(folder, options) {
  expect(await runForge(["restore", join(folder, BACKUP)], options)).toMatchObject({ code: 0 });
}

async function startFrom(folder, install) {
  const cwd = tempDir();
  const github = await startSampleGitHub(join(cwd, "github"));
  onTestFinished(() => github.close());

  const model = await startScriptedModel([
    write("test/divide.test.js", TEST),
    commit("Add divide()"),
    { text: "divide() divides, and does not round." },
  ]);
  onTestFinished(() => model.close());

  const env = {
    ...settingsFor(github, model, join(cwd, "data")),
    FORGE_SANDBOX: sandboxKind,
    // The samples only get older.
    FORGE_RETENTION_DAYS: "36500",
  };
  const repo = await github.loadRepository(folder);
  await install(folder, { cwd, env });

  const forge = await startForge({ cwd, env });
  onTestFinished(() => forge.stop());
  onTestFailed(() => console.error([...forge.output, ...model.refusals].join("\n")));
  github.deliverTo(forge.webhookUrl);

  return { github, model, repo, forge, cli: (...args) => runForge(args, { cwd, env }) };
}

describe.each(RELEASES)("after an upgrade from %s", (release) => {
  test.each([
    ["store", unpackStore],
    ["backup", restoreBackup],
  ])("the %s keeps its runs and its lesson, and the waiting run resumes", async (_, install) => {
    const { github, model, repo, forge, cli } = await startFrom(folderOf(release), install);

    const before = await forge.api("/api/runs");
    expect(before).toMatchObject([
      { kind: "issue", state: "waiting" },
      { kind: "revise", state: "finished", result: "published" },
      { kind: "issue", state: "finished", result: "published" },
    ]);
    for (const { id } of before) expect(await cli("runs", id)).toMatchObject({ code: 0 });
    for (const [at, words] of [
      [0, /Waiting for a maintainer.*Waiting for a person <b>/s],
      [1, /<h2>Verified\..*Verification <b>/s],
      [2, /Replaced\..*<h2>Verified\./s],
    ]) {
      for (const view of ["", "/timeline", "/diff"]) {
        expect(await (await forge.request(`/runs/${before[at].id}${view}`)).text()).toMatch(words);
      }
    }
    expect((await cli("memory", "export", repo.fullName)).stdout).toContain(LESSON);

    const events = () => forge.api(`/api/runs/${before[0].id}/events`);
    const stored = await events();

    await repo.comment(ISSUE, "/forge answer Do not round.");
    const after = await until("the run to finish", async () => {
      const runs = await forge.api("/api/runs");
      return runs[0].state === "finished" && runs;
    });

    expect(after).toMatchObject([{ id: before[0].id, result: "published" }, ...before.slice(1)]);
    expect((await events()).slice(0, stored.length)).toEqual(stored);
    expect(model.requests[0]).toMatchObject({
      turn: 3,
      last: expect.stringContaining("Do not round."),
    });

    expect(repo.pulls).toHaveLength(2);
    const pull = repo.pulls[1];
    expect(pull).toMatchObject({ draft: false, body: expect.stringContaining(`Closes #${ISSUE}`) });
    expect(repo.log(pull.head)[0].parents).toEqual([repo.head()]);
    expect(repo.readFile(pull.head, DRAFT.path).toString()).toBe(DRAFT.content);
    expect(repo.readFile(pull.head, "test/divide.test.js").toString()).toBe(TEST);

    expect(statuses(repo, ISSUE)).toHaveLength(1);
    expect([...model.refusals, ...github.unknownRequests]).toEqual([]);
  });
});
