import { join } from "node:path";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { pushSigned } from "../../../src/app/publish/signed-push.js";
import { createRecorder } from "../../../src/domain/recorder.js";
import { startAt, startRun } from "../../../src/engine/session/start.js";
import { createGitHubApp } from "../../../src/github/app.js";
import { createFileLog } from "../../../src/store/log/file-log.js";
import { createRedactor } from "../../../src/text/redact.js";
import { appSettings } from "../../github/settings.js";
import { startGitHub } from "../../support/github/index.js";
import { tempDir } from "../../support/temp.js";
import { workspacesIn } from "../../workspace/fixture.js";

const FILES = { "run.sh": "true\n", "old.txt": "Old\n", "was-file": "a\n", "was-folder/a": "a\n" };
const task = { kind: "issue", goal: "Change files", context: [], criteria: [], feedback: [] };

/** A run on `repo`. `commit` takes its trees from another repository, so `repo` lacks their blobs. */
async function startOn({ merging, ...options } = {}) {
  const dir = tempDir();
  const github = await startGitHub({ dir: join(dir, "github") });
  onTestFinished(() => github.close());

  const repo = await github.createRepository({ files: FILES, ...options });
  const source = await github.createRepository({ name: "source", files: FILES });
  const app = createGitHubApp(appSettings(github), createRedactor([]), pino({ level: "silent" }));
  const client = await app.open({
    id: String(repo.id),
    name: repo.fullName,
    installationId: String(repo.installationId),
    webUrl: github.url,
  });

  const workspace = await workspacesIn(join(dir, "data"), "none").open();
  const { history } = workspace;
  const fetch = (from, branch) => workspace.fetch({ url: from.gitDir }, `refs/heads/${branch}`);

  const start = await startAt(history, await fetch(repo, "main"));
  if (merging) {
    await repo.push({ branch: "base", files: merging });
    start.merge = { commit: await fetch(repo, "base"), conflicts: [] };
  }
  const log = createFileLog();
  const recorder = createRecorder(log, await startRun(log, history, task, start));
  const head = () => recorder.state.commits.at(-1)?.sha ?? start.commit;

  async function commit(files, message = "Change files") {
    await source.push({ files });
    const tree = await history.treeOf(await fetch(source, "main"));
    const sha = await history.commit(tree, [head()], message);

    await recorder.record({
      type: "committed",
      commit: { sha, tree, message, paths: [], risks: [] },
    });
    return tree;
  }

  const push = (branch = "work", expected = undefined, beforeMoving = async () => {}) =>
    pushSigned({ client, workspace, recorder }, { commit: head(), branch, expected }, beforeMoving);
  const posts = (what) =>
    github.requests.filter(({ method, path }) => method === "POST" && path.endsWith(what));

  return { github, repo, history, start, fetch, commit, push, posts };
}

test("signing keeps bytes, modes, messages and both parents of a merge, and is done once", async () => {
  const merging = { "theirs.txt": "Theirs\n" };
  const { github, repo, history, start, fetch, commit, push, posts } = await startOn({ merging });

  await commit(merging, "Merge base");
  const tree = await commit(
    {
      "run.sh": { content: "true\n", mode: "100755" },
      "old.txt": null,
      "was-file": null,
      "was-file/é b": Buffer.from([0, 255, 13, 10, 128]),
      "was-folder/a": null,
      "was-folder": { content: "run.sh", mode: "120000" },
      empty: "",
      module: { content: "1".repeat(40), mode: "160000" },
    },
    "Change everything\n\nAnd say why.",
  );

  github.fail({ method: "POST", path: /\/git\/refs$/, afterEffect: true });
  await expect(push()).rejects.toMatchObject({ transient: true });
  expect([await push(), await push()]).toEqual([{ ok: true }, { ok: true }]);

  const [last, merge] = repo.log("work").filter(({ author }) => author.endsWith("[bot]"));
  expect(await history.treeOf(await fetch(repo, "work"))).toBe(tree);
  expect(last).toMatchObject({
    message: "Change everything\n\nAnd say why.",
    parents: [merge.sha],
  });
  expect(merge.parents).toEqual([start.commit, start.merge.commit]);
  expect([posts("/blobs").length, posts("/commits").length]).toEqual([3, 2]);
});

test("a moved branch, a broken rule, a workflow file and a file that is too large are each refused", async () => {
  const { repo, commit, push } = await startOn();
  const theirs = await repo.push({ branch: "work", files: { "theirs.txt": "Theirs\n" } });

  await commit({ "new.txt": "New\n" });
  expect(await push()).toMatchObject({ ok: false, reason: "moved" });
  expect(repo.head("work")).toBe(theirs);

  repo.rejectPushes("Creations are restricted.");
  expect(await push("other")).toMatchObject({ ok: false, reason: "rules" });

  await commit({ ".github/workflows/ci.yml": "on: push\n" });
  expect(await push("other")).toMatchObject({ ok: false, reason: "workflows" });

  const large = await startOn();
  await large.commit({ "data.bin": Buffer.alloc(40 * 2 ** 20 + 1) });
  expect((await large.push()).detail).toContain("data.bin is larger than the 40 MiB");
});

test("a signed push does not undo a rewind, even one that comes as the branch is being moved", async () => {
  const { github, repo, start, commit, push } = await startOn();
  await commit({ "new.txt": "New\n" });
  await push();
  const expected = repo.head("work");

  await commit({ "newer.txt": "Newer\n" });
  const moving = github.hold({ body: /updateRefs/ });
  const pushing = push("work", expected);
  await moving.reached;
  await repo.rewind("work", start.commit);
  moving.release();

  expect(await pushing).toMatchObject({ ok: false, reason: "moved" });
  expect(repo.head("work")).toBe(start.commit);
});

test("no branch moves when GitHub builds another tree, or does not sign", async () => {
  const { github, repo, commit, push } = await startOn({ signsCommits: false });
  const tree = await commit({ "new.txt": "New\n" });

  github.fail({ path: /\/git\/trees$/, status: 201 });
  expect((await push()).detail).toContain(`not the verified ${tree}`);
  expect((await push()).detail).toContain("without a valid signature (unsigned)");
  expect(repo.branches()).toEqual(["main"]);
});
