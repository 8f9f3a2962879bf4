import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { takeLock } from "../../../src/store/embedded/lock.js";
import { tempDir } from "../../support/temp.js";

test("the lock has one holder until it is given back", async () => {
  const dir = tempDir();
  const unlock = await takeLock(dir);
  expect(await takeLock(dir)).toBeUndefined();

  await unlock();
  const unlockAgain = await takeLock(dir);
  await unlockAgain();

  expect(readdirSync(dir)).toEqual([]);
});

test("contenders that come together never both win", async () => {
  const dir = tempDir();
  const winners = (await Promise.all([1, 2, 3, 4].map(() => takeLock(dir)))).filter(Boolean);

  expect(winners.length).toBeLessThanOrEqual(1);
  await winners[0]?.();
});

test("long paths that differ only at the end have a lock each", async () => {
  const parent = join(tempDir(), "長".repeat(60));
  const unlocks = [await takeLock(join(parent, "a")), await takeLock(join(parent, "b"))];

  expect(await takeLock(join(parent, "a"))).toBeUndefined();
  for (const unlock of unlocks) await unlock();
});
