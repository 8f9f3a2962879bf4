import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitFiles, git, writeFiles } from "../support/git.js";
import { openProject, workspacesIn } from "./fixture.js";

const MAIN = "refs/heads/main";
const mirrorIn = (dataDir) => join(dataDir, "mirrors", "42.git");
const pinnedRuns = (dataDir) => readdirSync(join(mirrorIn(dataDir), "refs", "runs"));

test("a ref or a commit that the remote lacks is an answer, not an error", async () => {
  const { workspace, remote, origin } = await openProject({ a: "1" });
  const older = commitFiles(origin, { a: "2" });
  commitFiles(origin, { a: "3" });

  expect(await workspace.fetch(remote, "refs/heads/absent")).toBeUndefined();
  expect(await workspace.fetch(remote, "refs/heads/*")).toBeUndefined();
  expect(await workspace.ensureCommit(remote, "1".repeat(40))).toBe(false);
  expect(await workspace.ensureCommit(remote, older)).toBe(true);

  rmSync(origin, { recursive: true });
  expect(await workspace.ensureCommit(remote, older)).toBe(true);
});

test("runs that share nothing but the disk make one mirror and fetch at once", async () => {
  const { dir, remote, start } = await openProject({ a: "1" });

  const fetched = ["a", "b", "c", "d", "e", "f"].map(async (runId) => {
    const workspace = await workspacesIn(join(dir, "shared")).open(runId);
    const commits = await Promise.all([MAIN, MAIN].map((ref) => workspace.fetch(remote, ref)));
    await workspace.dispose();
    return commits;
  });
  expect((await Promise.all(fetched)).flat()).toEqual(Array(12).fill(start));
});

test("a finished run leaves the mirror a ref to negotiate from, and none of its own objects", async () => {
  const { workspace, history, dataDir, start } = await openProject({ a: "1" });
  const own = await history.commit(start, [start], "Mine");
  await workspace.dispose();

  expect(pinnedRuns(dataDir)).toEqual([]);
  expect(readdirSync(join(dataDir, "runs"))).toEqual([]);
  expect(git(mirrorIn(dataDir), "rev-list", "--all")).toBe(start);
  expect(() => git(mirrorIn(dataDir), "cat-file", "-e", own)).toThrow();
});

test("what a crashed attempt left behind does not matter", async () => {
  const { workspace: crashed, workspaces, dataDir, remote, origin } = await openProject({ a: "1" });
  const mirror = mirrorIn(dataDir);
  const leftover = join(dataDir, "runs", "run-1", "leftover");

  writeFiles(leftover, { "locked/file": "" });
  chmodSync(join(leftover, "locked"), 0o500);
  const locks = git(mirror, "for-each-ref", "--format=%(refname).lock").split("\n");
  for (const lock of [...locks, "config.lock", "packed-refs.lock"])
    writeFiles(mirror, { [lock]: "" });
  writeFiles(mirror, { HEAD: null, config: "[half" });

  const next = commitFiles(origin, { a: "2" });
  const workspace = await workspaces.open();
  expect(existsSync(leftover)).toBe(false);
  expect(await workspace.fetch(remote, MAIN)).toBe(next);

  await crashed.dispose();
  expect(await workspace.history.subjects(next, 1)).toEqual(["Change files"]);
});

test("sweeping removes the directories and pins of runs that are not live", async () => {
  const { workspaces, dataDir, remote } = await openProject({ a: "1" });
  await (await workspaces.open("../dead")).fetch(remote, MAIN);
  expect(pinnedRuns(dataDir)).toHaveLength(2);

  await workspaces.sweep(["run-1"]);
  expect(readdirSync(join(dataDir, "runs"))).toEqual(["run-1"]);
  expect(pinnedRuns(dataDir)).toEqual(["run-1"]);
});
