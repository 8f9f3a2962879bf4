import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { removeRuns, shrinkCaches } from "../../src/workspace/disk-budget.js";
import { tempDir } from "../support/temp.js";

const MB = 2 ** 20;
const daysAgo = (days) => Date.now() - days * 24 * 60 * 60_000;

/** Each item is a megabyte, and was last used so many days ago. */
function dataDirWith(items, files = []) {
  const dir = tempDir();
  const write = (path, content) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  };

  for (const path of files) write(path, "");
  for (const [path, days] of Object.entries(items)) {
    if (path.startsWith("cache/")) write(`${path}/bytes`, String(MB));
    else write(`${path}/pack`, Buffer.alloc(MB, 1));
    utimesSync(join(dir, path), new Date(), new Date(daysAgo(days)));
  }

  const list = (folder) => readdirSync(join(dir, folder));
  return { dir, list, left: () => ["mirrors", "cache", "trash"].flatMap(list) };
}

test("mirrors and caches share one budget, and the longest unused go first", async () => {
  const ages = { "mirrors/a.git": 4, "cache/b": 3, "mirrors/c.git": 2, "cache/d": 1 };
  const { dir, left } = dataDirWith(ages);

  await shrinkCaches(dir, { budgetBytes: 2.5 * MB, unusedSince: 0 });
  expect(left()).toEqual(["c.git", "d"]);

  await shrinkCaches(dir, { budgetBytes: 100 * MB, unusedSince: daysAgo(1.5) });
  expect(left()).toEqual(["d"]);
});

test("a mirror stays while a run has pinned it or has just opened it", async () => {
  const { dir, list, left } = dataDirWith(
    { "mirrors/pinned.git": 9, "mirrors/opened.git": 0, "cache/a": 0 },
    ["mirrors/pinned.git/refs/runs/dead/pin", "runs/dead/attempt", "runs/live/attempt"],
  );

  await shrinkCaches(dir, { budgetBytes: 0, unusedSince: 0 });
  expect(left()).toEqual(["opened.git", "pinned.git"]);

  await removeRuns(dir, ["dead"]);
  await shrinkCaches(dir, { budgetBytes: 0, unusedSince: 0 });
  expect([...left(), ...list("runs")]).toEqual(["opened.git", "live"]);
});
