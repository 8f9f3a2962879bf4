import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { parseAppSettings, parseWorkSettings } from "../../src/config/operator.js";
import { UserError } from "../../src/domain/errors.js";
import { tempDir } from "../support/temp.js";

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const pem = privateKey.export({ type: "pkcs1", format: "pem" });
const required = { APP_ID: "7", PRIVATE_KEY: pem, WEBHOOK_SECRET: "s3cret" };

function complaint(read) {
  try {
    read();
  } catch (error) {
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).not.toContain("\n");
    return error.message;
  }
  throw new Error("The settings were accepted.");
}

describe("work settings", () => {
  test.each([
    [{}, "/home/u/.local/share/forge"],
    [{ XDG_DATA_HOME: "/xdg" }, "/xdg/forge"],
    [{ XDG_DATA_HOME: "relative" }, "/home/u/.local/share/forge"],
    [{ FORGE_DATA_DIR: "~/f", XDG_DATA_HOME: "/xdg" }, "/home/u/f"],
    [{ FORGE_DATA_DIR: "data" }, resolve("data")],
  ])("%o puts the data in an absolute directory", (env, dataDir) => {
    expect(parseWorkSettings({ HOME: "/home/u", ...env }).dataDir).toBe(dataDir);
  });

  test("the sandbox is off only when asked for by name", () => {
    expect(parseWorkSettings({ FORGE_SANDBOX: "" }).sandbox).toBe("bubblewrap");
    expect(parseWorkSettings({ FORGE_SANDBOX: "None" }).sandbox).toBe("none");
    expect(complaint(() => parseWorkSettings({ FORGE_SANDBOX: "off" }))).toMatch(
      /FORGE_SANDBOX.*bubblewrap, none/,
    );
  });

  test("registries are hosts or URLs", () => {
    const { extraRegistries } = parseWorkSettings({
      FORGE_REGISTRIES: "a.test:8443, https://b.test/npm/,",
    });

    expect(extraRegistries).toEqual(["a.test:8443", "https://b.test/npm/"]);
    expect(complaint(() => parseWorkSettings({ FORGE_REGISTRIES: "*" }))).toContain(
      "FORGE_REGISTRIES",
    );
  });
});

describe("App settings", () => {
  test("three settings are enough", () => {
    expect(parseAppSettings({ ...required, PORT: "", DATABASE_URL: " " })).toEqual({
      appId: 7,
      privateKey: pem,
      webhookSecret: "s3cret",
      host: "localhost",
      port: 3000,
      githubApiUrl: "https://api.github.com",
      logLevel: "info",
      concurrency: 2,
      runsPerPull: 50,
      verificationsPerAuthor: 10,
      retentionDays: 30,
      diskBudgetGb: 30,
      runDiskGb: 20,
    });
  });

  test("github.com in GHE_HOST is not taken for an Enterprise Server", () => {
    const { githubApiUrl } = parseAppSettings({ ...required, GHE_HOST: "github.com" });

    expect(githubApiUrl).toBe("https://api.github.com");
  });

  test("the optional settings are read", () => {
    const settings = parseAppSettings({
      ...required,
      HOST: "::",
      PORT: "0",
      GHE_HOST: "127.0.0.1:9",
      GHE_PROTOCOL: "http",
      LOG_LEVEL: "DEBUG",
      DATABASE_URL: "postgres:///forge",
      FORGE_CONCURRENCY: "4",
      FORGE_ALLOWED_OWNERS: "Acme, @Other",
      FORGE_DAILY_BUDGET_USD: "7.50",
      FORGE_ADMIN_TOKEN: "t",
      FORGE_PUBLIC_URL: "http://localhost:3000/",
      WEBHOOK_PROXY_URL: "https://proxy.test/x",
    });

    expect(settings).toMatchObject({
      host: "::",
      port: 0,
      githubApiUrl: "http://127.0.0.1:9/api/v3",
      logLevel: "debug",
      databaseUrl: "postgres:///forge",
      concurrency: 4,
      allowedOwners: ["acme", "other"],
      dailyBudgetUsd: 7.5,
      adminToken: "t",
      publicUrl: "http://localhost:3000",
      webhookProxyUrl: "https://proxy.test/x",
    });
  });

  test("everything that is missing is named in one line", () => {
    expect(complaint(() => parseAppSettings({ APP_ID: " " }))).toMatch(
      /^APP_ID, PRIVATE_KEY \(or PRIVATE_KEY_PATH\) and WEBHOOK_SECRET are not set: run "forge setup"/,
    );
    expect(complaint(() => parseAppSettings({ ...required, WEBHOOK_SECRET: "" }))).toMatch(
      /^WEBHOOK_SECRET is not set/,
    );
  });

  test.each([
    ["base64", Buffer.from(pem).toString("base64")],
    ["literal \\n in quotes", `"${pem.replaceAll("\n", "\\n")}"`],
    ["CRLF", pem.replaceAll("\n", "\r\n")],
    ["one line", pem.replaceAll("\n", " ")],
  ])("a key pasted as %s is the same key", (_, PRIVATE_KEY) => {
    expect(parseAppSettings({ ...required, PRIVATE_KEY }).privateKey).toBe(pem);
  });

  test("a key is read from its file", () => {
    const path = join(tempDir(), "app.pem");
    writeFileSync(path, pem);

    expect(
      parseAppSettings({ ...required, PRIVATE_KEY: "", PRIVATE_KEY_PATH: path }),
    ).toMatchObject({
      privateKey: pem,
      privateKeyPath: path,
    });
  });

  const ecKey = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey;

  test.each([
    ["APP_ID", "Iv1.abc"],
    ["PORT", "70000"],
    ["HOST", "localhost:3000"],
    ["GHE_HOST", "https://ghe.test"],
    ["DATABASE_URL", "mysql://user:hunter2@db/forge"],
    ["FORGE_CONCURRENCY", "0"],
    ["FORGE_DAILY_BUDGET_USD", "1,500"],
    ["FORGE_ALLOWED_OWNERS", "acme/repo"],
    ["FORGE_PUBLIC_URL", "forge.test"],
    ["PRIVATE_KEY", pem.slice(0, 200) + pem.slice(600)],
    ["PRIVATE_KEY", ecKey.export({ type: "pkcs8", format: "pem" })],
    ["PRIVATE_KEY_PATH", pem],
  ])("a wrong %s is named and not shown (%#)", (name, value) => {
    const others = name === "PRIVATE_KEY_PATH" ? { ...required, PRIVATE_KEY: "" } : required;
    const message = complaint(() => parseAppSettings({ ...others, [name]: value }));

    expect(message).toMatch(new RegExp(`^${name} is not valid`));
    expect(message).not.toContain(value.split("\n")[1] ?? value);
  });
});
