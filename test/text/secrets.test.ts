import { generateKeyPairSync } from "node:crypto";
import { describe, expect, test } from "vitest";
import { findSecrets } from "../../src/text/secrets.js";

// Samples are assembled here, so that no scanner finds one in this file.
const chars = (count) => "a1B2c3D4e5F6g7H8".repeat(10).slice(0, count);
const login = (credentials, host) => `postgres://${credentials}@${host}/app`;
const found = (text) => findSecrets(text).map((m) => [m.kind, text.substr(m.index, m.length)]);

describe("findSecrets", () => {
  test.each([
    ["GitHub token", `ghp_${chars(36)}`],
    ["GitHub token", `ghs_12345_eyJ${chars(30)}.eyJ${chars(60)}.${chars(40)}-_${chars(9)}`],
    ["GitHub token", `github_pat_${chars(22)}_${chars(59)}`],
    ["OpenAI key", `sk-${chars(48)}`],
    ["OpenAI key", `sk-proj-${chars(40)}_${chars(40)}`],
    ["Anthropic key", `sk-ant-api03-${chars(90)}`],
    ["AWS access key id", `AKIA${chars(16).toUpperCase()}`],
    ["Google API key", `AIza${chars(35)}`],
    ["Slack token", `xoxb-${"1234567890"}-${chars(24)}`],
    ["Stripe live key", `sk_live_${chars(24)}`],
    ["npm token", `npm_${chars(36)}`],
  ])("finds all of a %s, and nothing around it", (kind, secret) => {
    for (const before of ["", 'key="', "one\\n", "\x1b[31m"]) {
      expect(found(`${before}${secret}. Next`)).toEqual([[kind, secret]]);
    }
  });

  test("finds a private key, whether plain, escaped or cut off", () => {
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString().trim();
    const start = pem.split("\n").slice(0, 3).join("\n");

    expect(found(`a\n${pem}\nb`)).toEqual([["private key", pem]]);
    expect(found(JSON.stringify(pem))).toEqual([["private key", pem.replaceAll("\n", "\\n")]]);
    expect(found(`${start}\nthe rest is missing`)).toEqual([["private key", start]]);
  });

  test("finds only the password of a URL, and a token in that place once", () => {
    expect(found(login("app:h7Gq2zzP", "db.acme.io"))).toEqual([["password in a URL", "h7Gq2zzP"]]);
    expect(found(login(`app:ghp_${chars(36)}`, "db.acme.io"))).toHaveLength(1);
  });

  test.each([
    `ghp_${"x".repeat(36)}`,
    `AKIA${"IOSFODNN7EXAMPLE"}`,
    `task-${chars(40)}`,
    `sk_test_${chars(24)}`,
    "npm_config_registry and ghs_token_for_the_installation_of_this_app",
    'pem.startsWith("-----BEGIN PRIVATE KEY-----")',
    "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    "https://registry.acme.io:8443/@scope/pkg",
    ...["localhost", "127.0.0.1", "db", "api.example.com"].map((host) => login("a:h7Gq2zzP", host)),
    ...["password", "$DB_PASS", "<pw>", "****", "[redacted]", "app"].map((password) =>
      login(`app:${password}`, "db.acme.io"),
    ),
  ])("leaves %j alone", (text) => {
    expect(found(text)).toEqual([]);
  });

  test("copes with megabytes of near misses and with one endless token", () => {
    for (const piece of ["://a:", "sk-", "-----BEGIN PRIVATE KEY-----"]) {
      expect(findSecrets(piece.repeat(200_000))).toEqual([]);
    }
    expect(findSecrets(`ghp_${"a".repeat(8_000_000)}`)).toHaveLength(1);
  });
});
