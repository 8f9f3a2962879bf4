import { generateKeyPairSync } from "node:crypto";
import { pino } from "pino";
import { createGitHubApp } from "../../src/github/app.js";
import { createRedactor } from "../../src/text/redact.js";

export const APP_ID = 12345;
export const WEBHOOK_SECRET = "webhook-secret-for-loopback";

export function newPrivateKey() {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  return privateKey.export({ type: "pkcs1", format: "pem" });
}

export function appAt(githubApiUrl, privateKey = newPrivateKey()) {
  const settings = { appId: APP_ID, privateKey, webhookSecret: WEBHOOK_SECRET, githubApiUrl };
  return createGitHubApp(settings, createRedactor([]), pino({ level: "silent" }));
}
