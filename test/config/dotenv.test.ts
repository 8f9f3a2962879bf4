import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadEnvironment } from "../../src/config/dotenv.js";
import { parseModelSettings } from "../../src/config/model.js";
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

test.each([
  "export WEBHOOK_SECRET=hunter2  ",
  "\tWEBHOOK_SECRET = hunter2\t# from GitHub, not $HOME/#1",
  'WEBHOOK_SECRET="hunter2" # "new"',
  "WEBHOOK_SECRET='hunter2'",
  "WEBHOOK_SECRET: hunter2",
  "WEBHOOK_SECRET=hunter2\nOTHER=$HOME/a#b\nFORGE_OF_ANOTHER_PROGRAM=1\n# set PORT=1",
])("%j is read as the clean line is", (text) => {
  expect(loadEnvironment(envFile(text), {}).WEBHOOK_SECRET).toBe("hunter2");
});

test("single quotes keep a # and a $", () => {
  const file = envFile("WEBHOOK_SECRET='$(a)#b'");

  expect(loadEnvironment(file, {}).WEBHOOK_SECRET).toBe("$(a)#b");
});

test.each([
  ["WEBHOOK_SECRET=hunter2#more", '"#" would cut WEBHOOK_SECRET short'],
  ["WEBHOOK_SECRET=hunter2\uFFFD", "not saved as UTF-8"],
  ["WEBHOOK_SECRET=“hunter2”", "curly quotes"],
  ['WEBHOOK_SECRET="hunter2', "closing quote"],
  ['WEBHOOK_SECRET="hunter2";', "closing quote"],
  ["FORGE_DATA_DIR=$HOME/hunter2", "not expanded"],
  ['OPENAI_API_KEY="$(cat hunter2)"', "not expanded"],
  ["set WEBHOOK_SECRET=hunter2", "WEBHOOK_SECRET=value"],
  ['$env:WEBHOOK_SECRET="hunter2"', "WEBHOOK_SECRET=value"],
  ["WEBHOOK_SECRET hunter2", "WEBHOOK_SECRET=value"],
  ["FORGE_DAILY_BUDGET=5", "Did you mean FORGE_DAILY_BUDGET_USD?"],
  [Buffer.from("PORT=1", "utf16le").toString(), "UTF-16"],
])("%j is refused with its line and cause, and not its value", (line, cause) => {
  const load = () => loadEnvironment(envFile(`APP_ID=1\n${line}\n`), {});

  expect(load).toThrow(".env, line 2: ");
  expect(load).toThrow(cause);
  expect(load).not.toThrow("hunter2");
});

test("a slip does not matter where the real environment wins", () => {
  expect(loadEnvironment(envFile("PORT=“1”"), { PORT: "2" })).toEqual({ PORT: "2" });
});

test(".env.example is read, also with every default switched on", () => {
  const example = readFileSync(".env.example", "utf8").replace(/^# (?=[A-Z_]+=)/gm, "");

  expect(loadEnvironment(envFile(example), {}).PORT).toBe("3000");
});

test.each(["sk-1\\n", '"sk-1"', "'sk-1\\r\\n'"])("the model's key %s is cleaned", (key) => {
  expect(parseModelSettings({ FORGE_MODEL: "m", OPENAI_API_KEY: key }).apiKey).toBe("sk-1");
});

test("a window of 64.000 tokens is not taken for 64", () => {
  const env = { FORGE_MODEL: "m", OPENAI_API_KEY: "k", FORGE_MODEL_CONTEXT_TOKENS: "64.000" };

  expect(() => parseModelSettings(env)).toThrow("whole number of tokens");
});
