// The first form: where the App lives, and how GitHub reaches this machine.
import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { Environment } from "../../config/environment.js";
import { UserError } from "../../domain/errors.js";
import { GITHUB_COM, type RegisteredApp } from "../../github/manifest.js";
import { WEBHOOK_PATH } from "../webhooks/endpoint.js";
import type { Settings } from "./env-file.js";

const RELAY_DEADLINE_MS = 20_000;
const HOST = /^(?:[\w-]+(?:\.[\w-]+)*\.?|\[[\da-f:]+\])$/;
const THIS_MACHINE = /^(localhost|.*\.localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/;

const field = z.string().trim().catch("");

export const appFormSchema = z.object({
  organisation: field,
  server: field,
  reach: field,
  address: field,
});
export type AppForm = z.infer<typeof appFormSchema>;

export interface AppChoices {
  server: string;
  organisation: string | undefined;
  webhookUrl: string;
  /** Without one, the webhook's URL is a relay's channel. */
  publicUrl?: string;
}

export function appFormFrom(env: Environment): AppForm {
  const { GHE_HOST: host, GHE_PROTOCOL: protocol, FORGE_PUBLIC_URL: address = "" } = env;
  const server = host ? `${protocol || "https"}://${host}` : "";

  return { organisation: "", server, reach: address ? "address" : "", address };
}

/** The relay hears from Forge only if it was chosen, and once the rest of the form is right. */
export async function chooseApp(form: AppForm, relay: string): Promise<AppChoices> {
  const account = { server: serverOf(form), organisation: organisationOf(form) };

  if (form.reach === "relay") return { ...account, webhookUrl: await openChannel(relay) };
  if (form.reach !== "address") throw new UserError("Choose how GitHub reaches Forge.");

  const publicUrl = publicUrlOf(form);
  return { ...account, publicUrl, webhookUrl: publicUrl + WEBHOOK_PATH };
}

export function appSettings(app: RegisteredApp, choices: AppChoices, env: Environment): Settings {
  const { host, protocol } = new URL(choices.server);
  const { publicUrl, webhookUrl } = choices;

  return {
    APP_ID: String(app.id),
    PRIVATE_KEY: Buffer.from(app.privateKey).toString("base64"),
    WEBHOOK_SECRET: app.webhookSecret,
    WEBHOOK_PROXY_URL: publicUrl ? "" : webhookUrl,
    GHE_HOST: choices.server === GITHUB_COM ? "" : host,
    GHE_PROTOCOL: protocol === "http:" ? "http" : "",
    ...(publicUrl && { FORGE_PUBLIC_URL: publicUrl }),
    ...(!env.FORGE_ADMIN_TOKEN?.trim() && { FORGE_ADMIN_TOKEN: randomBytes(24).toString("hex") }),
  };
}

function organisationOf({ organisation }: AppForm): string | undefined {
  const name = organisation.replace(/^@/, "");
  if (/^[\w-]{0,39}$/.test(name)) return name || undefined;

  throw new UserError("Give the organisation's name as it is in its URL, such as acme.");
}

function serverOf({ server }: AppForm): string {
  const url = webUrl(server || GITHUB_COM);
  if (!url)
    throw new UserError(
      `${notAnAddress(server)}Give the Enterprise Server's host, such as github.example.com.`,
    );

  return /^(www\.|api\.)?github\.com$/.test(url.hostname) ? GITHUB_COM : url.origin;
}

function publicUrlOf({ address }: AppForm): string {
  const url = webUrl(address);
  if (!url)
    throw new UserError(
      `${notAnAddress(address)}Give Forge's address, such as https://forge.example.com.`,
    );
  if (THIS_MACHINE.test(url.hostname)) {
    throw new UserError(`GitHub cannot reach ${url.hostname}. On a laptop, choose a channel.`);
  }

  const path = url.pathname.split("/").filter(Boolean);
  const base = [url.origin, ...path].join("/");
  return base.endsWith(WEBHOOK_PATH) ? base.slice(0, -WEBHOOK_PATH.length) : base;
}

function notAnAddress(typed: string): string {
  return typed && `"${typed}" is not a web address. `;
}

/** A bare host means HTTPS. The URL parser alone would read a mistyped scheme as the host. */
function webUrl(text: string): URL | undefined {
  const [, scheme = "https://", rest = ""] = /^(https?:\/\/)?(.*)$/is.exec(text) ?? [];
  const url = URL.canParse(scheme + rest) ? new URL(scheme + rest) : undefined;
  if (!url || url.username || /^\/|\/\/.|:\/|[\s\\]/.test(rest)) return undefined;

  return HOST.test(url.hostname) && !/^https?$/.test(url.hostname) ? url : undefined;
}

/** A smee server answers `/new` with a redirect to a fresh channel. */
async function openChannel(relay: string): Promise<string> {
  const url = new URL("/new", relay);
  const signal = AbortSignal.timeout(RELAY_DEADLINE_MS);

  const channel = await fetch(url, { method: "HEAD", redirect: "manual", signal }).then(
    ({ headers }) => headers.get("location"),
    () => null,
  );
  if (channel) return new URL(channel, url).href;

  throw new UserError(`${url.host} did not open a channel. Try again, or give a public address.`);
}
