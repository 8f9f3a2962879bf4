import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadEnvironment } from "../../src/config/dotenv.js";
import { tempDir } from "../support/temp.js";

function envFile(content) {
  const file = join(tempDir(), ".env");
  writeFileSync(file, content);
  return file;
}

test("the real environment wins over the file, and is left unchanged", () => {
  const real = Object.freeze({ PORT: "2", HOST: undefined });
  const file = envFile("PORT=1\nHOST=h\nONLY_IN_THE_FILE=x");

  expect(loadEnvironment(file, real)).toEqual({ PORT: "2", HOST: "h", ONLY_IN_THE_FILE: "x" });
  expect(process.env.ONLY_IN_THE_FILE).toBeUndefined();
});

test("no file, a missing file and a directory all leave the real environment", () => {
  for (const file of [undefined, join(tempDir(), ".env"), tempDir()]) {
    expect(loadEnvironment(file, { A: "1" })).toEqual({ A: "1" });
  }
});

test.each(["utf8", "utf16le"])("a file from Windows in %s is read", (encoding) => {
  const text = '\uFEFFexport APP_ID=7\r\n# note\r\nPRIVATE_KEY="one\r\ntwo"\r\n';

  expect(loadEnvironment(envFile(Buffer.from(text, encoding)), {})).toEqual({
    APP_ID: "7",
    PRIVATE_KEY: "one\ntwo",
  });
});
