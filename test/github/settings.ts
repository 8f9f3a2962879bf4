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

/** Those of the App that the stand-in for GitHub has installed. */
export const appSettings = ({ env, apiUrl }) => ({
  appId: Number(env.APP_ID),
  privateKey: env.PRIVATE_KEY,
  webhookSecret: env.WEBHOOK_SECRET,
  githubApiUrl: apiUrl,
});
