import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { parse } from "dotenv";
import { expect, test } from "vitest";
import { requireWritable, saveSettings } from "../../../src/server/setup/env-file.js";
import { tempDir } from "../../support/temp.js";

function saved(before, settings) {
  const file = join(tempDir(), ".env");
  writeFileSync(file, before, { mode: 0o644 });
  saveSettings(file, settings);

  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(join(file, ".."))).toEqual([".env"]);
  return readFileSync(file, "utf8");
}

test("a copy of .env.example is filled in where it stands", () => {
  const example = readFileSync(".env.example", "utf8");

  expect(saved(example, { APP_ID: "7", GHE_HOST: "" })).toBe(
    example.replace("APP_ID=", "APP_ID=7"),
  );
});

test("a replaced value stays as a comment, and every other line as it was", () => {
  const before = '# Mine\nPORT=1 # low\nexport PRIVATE_KEY="one\ntwo"\nPRIVATE_KEY_PATH=a.pem';

  expect(saved(before, { PRIVATE_KEY: "new", APP_ID: "7" })).toBe(
    '# Mine\nPORT=1 # low\n# export PRIVATE_KEY="one\n# two"\nPRIVATE_KEY=new\n' +
      "PRIVATE_KEY_PATH=a.pem\nAPP_ID=7\n",
  );
});

test.each([
  ["set twice", "FORGE_MODEL=a\nFORGE_MODEL=b\n"],
  ["inside another value", 'NOTE="one\nFORGE_MODEL=a\n"\n'],
  ["on lines that end in CRLF", "FORGE_MODEL=a\r\nPORT=1\r\n"],
])("a name that is %s gets the new value, and no other name changes", (_, before) => {
  const value = "a $& #b";

  expect(parse(saved(before, { FORGE_MODEL: value }))).toEqual({
    ...parse(before),
    FORGE_MODEL: value,
  });
});

test("a value cannot bring a second setting with it", () => {
  expect(() => saved("", { FORGE_MODEL: "a'\nFORGE_SANDBOX=none" })).toThrow(/cannot hold/);
});

test("a .env that is a link stays one", () => {
  const dir = tempDir();
  writeFileSync(join(dir, "real"), "PORT=1\n");
  symlinkSync("real", join(dir, ".env"));

  saveSettings(join(dir, ".env"), { APP_ID: "7" });

  expect(lstatSync(join(dir, ".env")).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(dir, "real"), "utf8")).toBe("PORT=1\nAPP_ID=7\n");
});

test("a .env that is a folder is refused before anything is registered", () => {
  const file = join(tempDir(), ".env");
  mkdirSync(file);

  expect(() => requireWritable(file)).toThrow(/is a folder/);
});
