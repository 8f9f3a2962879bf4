// GitHub's manifest flow: a browser posts the manifest, and comes back with a code for the keys.
import { readFileSync } from "node:fs";
import { Octokit } from "@octokit/rest";
import { parse } from "yaml";
import { z } from "zod";
import { apiUrlOf } from "../config/operator.js";
import { messageOf, UserError } from "../domain/errors.js";
import { clip } from "../text/truncate.js";
import { proxiedFetch } from "./proxy.js";

export const GITHUB_COM = "https://github.com";

const DEADLINE_MS = 60_000;
const LONGEST_NAME = 34;

const templateSchema = z.object({
  name: z.string(),
  description: z.string(),
  public: z.boolean(),
  default_permissions: z.record(z.string(), z.string()),
  default_events: z.array(z.string()),
});
export type AppTemplate = z.infer<typeof templateSchema>;

export interface Registration {
  /** The origin of github.com or of an Enterprise Server. */
  server: string;
  /** Without one, the App belongs to whoever is signed in. */
  organisation: string | undefined;
  webhookUrl: string;
  redirectUrl: string;
  /** GitHub hands it back with the code. */
  state: string;
}

export interface RegisteredApp {
  id: number;
  name: string;
  webUrl: string;
  /** PEM. */
  privateKey: string;
  webhookSecret: string;
}

/** What Forge asks of GitHub, from the package's `app.yml`. */
export function readAppTemplate(): AppTemplate {
  const text = readFileSync(new URL("../../app.yml", import.meta.url), "utf8");
  return templateSchema.parse(parse(text));
}

/** The form that the person's browser must post. */
export function manifestForm(
  template: AppTemplate,
  { server, organisation, webhookUrl, redirectUrl, state }: Registration,
): { action: string; manifest: string } {
  const account = organisation ? `/organizations/${encodeURIComponent(organisation)}` : "";

  const manifest = {
    ...template,
    // A name is unique on the whole of GitHub. Its page lets the person change this one.
    name: `${template.name} ${organisation ?? state.slice(0, 6)}`.slice(0, LONGEST_NAME),
    // A home page is required. It is shown to others, so it is never the relay's channel.
    url: `${server}/${organisation ?? ""}`,
    hook_attributes: { url: webhookUrl, active: true },
    redirect_url: redirectUrl,
  };

  return {
    action: `${server}${account}/settings/apps/new?state=${state}`,
    manifest: JSON.stringify(manifest),
  };
}

/** GitHub gives the keys once, within an hour of the registration. */
export async function redeemCode(server: string, code: string): Promise<RegisteredApp> {
  const silent = (): void => {};
  const { host, protocol } = new URL(server);
  const baseUrl = apiUrlOf(host, protocol.slice(0, -1));
  const octokit = new Octokit({
    baseUrl,
    request: { fetch: proxiedFetch(baseUrl) },
    userAgent: "forge",
    log: { debug: silent, info: silent, warn: silent, error: silent },
  });

  const { data } = await octokit.rest.apps
    .createFromManifest({ code, request: { signal: AbortSignal.timeout(DEADLINE_MS) } })
    .catch((error: unknown) => {
      throw new UserError(`GitHub did not hand over the keys (${clip(messageOf(error), 200)}).`);
    });

  return {
    id: Number(data.id),
    name: data.name,
    webUrl: data.html_url,
    privateKey: data.pem,
    webhookSecret: data.webhook_secret ?? "",
  };
}
