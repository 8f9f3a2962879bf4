import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { UserError } from "../../../src/domain/errors.js";
import { createFileLog } from "../../../src/store/log/file-log.js";
import { tempDir } from "../../support/temp.js";

const say = (text) => ({ type: "user_message", text });

test("without a path, events and attachments are kept in memory", async () => {
  const log = createFileLog();

  await log.append([say("a"), say("b")], [{ name: "pack", bytes: Buffer.from("old") }]);
  await log.append([say("c")], [{ name: "pack", bytes: Buffer.from("new") }]);

  expect(await log.read()).toMatchObject([{ seq: 1 }, { seq: 2 }, { seq: 3, text: "c" }]);
  expect(await log.readAttachment("pack")).toEqual(Buffer.from("new"));
  expect(await log.readAttachment("other")).toBeUndefined();
});

test("the trace holds this run's events, a line each, and only its owner can read it", async () => {
  const path = join(tempDir(), "trace.jsonl");
  writeFileSync(path, "an earlier run\n", { mode: 0o644 });

  const log = createFileLog(path);
  await log.append([say("two\nlines \0 \ud83d")]);
  await log.append([say("next")]);

  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(await log.read());
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("a trace that cannot be written is a user's error, at the start or later", async () => {
  const dir = tempDir();
  expect(() => createFileLog(join(dir, "missing/trace.jsonl"))).toThrow(UserError);

  const log = createFileLog(join(dir, "trace.jsonl"));
  rmSync(dir, { recursive: true });

  await expect(log.append([say("lost")])).rejects.toThrow(UserError);
  expect(await log.read()).toEqual([]);
});
