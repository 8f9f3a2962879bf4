import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BoundedCache } from "../../src/core/bounded-cache.js";
import { ParserPool } from "../../src/repomap/pool.js";
import { testsLinkedTo } from "../../src/run/capabilities/repo-map.js";
import { readBlobs, recentCommits } from "../../src/workspace/blobs.js";
import { listFiles } from "../../src/workspace/tree-files.js";
import { commitFiles, createRepository } from "../support/git.js";
import { createMapper, startWorker } from "../support/mapper.js";
import { tempDir } from "../support/temp.js";

const errors = [];
const mapper = createMapper({ onError: (error) => errors.push(error) });

function repositoryOf(files) {
  const dir = tempDir();
  const commit = createRepository(dir, files);
  const repository = { dir: join(dir, ".git"), env: {} };
  const asked = [];

  const source = {
    listFiles: (tree) => listFiles(repository, tree),
    recentCommits: (id, count) => recentCommits(repository, id, count),
    readBlobs(ids, maxBytes) {
      asked.push(ids.length);
      return readBlobs(repository, ids, maxBytes);
    },
  };
  return { dir, source, asked, at: { tree: commit, commit } };
}

test("a later tree costs only its changed blobs, and huge files and links are listed by role", async () => {
  const { dir, source, asked, at } = repositoryOf({
    "a.js": "function a() {}",
    "empty.js": "",
    "huge.js": "function big() {}\n".repeat(40_000),
  });
  await mapper.map(source, at);

  symlinkSync("a.js", join(dir, "link.js"));
  const commit = commitFiles(dir, { "b é.js": "function b() {}" }, "Add b");
  const { files, unread } = await mapper.map(source, { tree: commit, commit });

  expect(asked).toEqual([3, 1]);
  expect(unread).toBe(0);
  expect(files.map(({ path, role, facts }) => [path, role, facts?.length])).toEqual([
    ["a.js", "source", 1],
    ["b é.js", "source", 1],
    ["empty.js", "source", 0],
    ["huge.js", "source", undefined],
    ["link.js", "other", undefined],
  ]);

  expect(await source.recentCommits(commitFiles(dir, {}, "> Nothing"), 2)).toEqual([
    { subject: "> Nothing", paths: [] },
    { subject: "Add b", paths: ["b é.js", "link.js"] },
  ]);
});

test("files that time or a failure left unread are counted, and read the next time", async () => {
  const { source, at } = repositoryOf({ "late.js": "function late() {}" });
  const failing = { ...source, readBlobs: () => Promise.reject(new Error("disk")) };

  expect((await mapper.map(source, at, () => true)).unread).toBe(1);
  expect((await mapper.map(failing, at)).unread).toBe(1);
  expect(errors).toEqual([new Error("disk")]);
  expect((await mapper.map(source, at)).files[0].facts.outline).toContain("late");
});

test("a thread that dies fails its batch, and the batch behind it gets a new one", async () => {
  const pool = new ParserPool(1, startWorker);
  const bytes = Buffer.from("two words");

  const [failed, next] = await Promise.allSettled([
    pool.read([{ format: "no such grammar", bytes }]),
    pool.read([{ format: "words", bytes }]),
  ]);
  expect(failed.status).toBe("rejected");
  expect(next.value).toMatchObject([{ length: 2 }]);
});

test("the cache drops what was used longest ago", () => {
  const cache = new BoundedCache(100);
  cache.set("a", 1, 40);
  cache.set("b", 2, 40);
  cache.get("a");
  cache.set("c", 3, 40);

  expect(["a", "b", "c"].map((key) => cache.get(key)?.value)).toEqual([1, undefined, 3]);
});

test("the tests for several paths begin with the nearest of each", async () => {
  const { source, at } = repositoryOf({
    "a.js": "",
    "b.js": "",
    "a.test.js": "",
    "all.test.js": 'import "./a.js"; import "./b.js";',
    "b.test.js": "",
    "other.test.js": "",
  });
  const session = {
    mapper,
    workspace: { history: source },
    recorder: { state: { tree: at.tree, start: at } },
    signal: new AbortController().signal,
  };

  expect(await testsLinkedTo(session, ["a.js", "b.js"])).toEqual([
    "a.test.js",
    "b.test.js",
    "all.test.js",
  ]);
});
