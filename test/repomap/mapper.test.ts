import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testsLinkedTo } from "../../src/engine/capabilities/repo-map.js";
import { createParserPool } from "../../src/repomap/pool.js";
import { readBlobs, recentCommits } from "../../src/workspace/blobs.js";
import { listFiles } from "../../src/workspace/tree-files.js";
import { commitFiles, createRepository } from "../support/git.js";
import { createMapper, worker } from "../support/mapper.js";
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

test("a later tree costs only its changed blobs, and huge files and links are listed by purpose", async () => {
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
  expect(files.map(({ path, purpose, facts }) => [path, purpose, facts?.length])).toEqual([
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
  const parse = createParserPool(1, { worker });
  const bytes = Buffer.from("two words");

  const [failed, next] = await Promise.allSettled([
    parse([{ format: "no such grammar", bytes }]),
    parse([{ format: "words", bytes }]),
  ]);
  expect(failed.status).toBe("rejected");
  expect(next.value).toMatchObject([{ length: 2 }]);
});

test("a thread that cannot start fails its batch, and says why", async () => {
  const heard = [];
  const parse = createParserPool(1, {
    worker: new URL("./no-such-worker.js", import.meta.url),
    onError: (error) => heard.push(error.code),
  });

  await expect(parse([])).rejects.toThrow();
  expect(heard).toEqual(["ERR_MODULE_NOT_FOUND"]);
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
