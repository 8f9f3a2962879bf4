// How the App is set up on GitHub. Nothing here changes anything.
import type { GitHubApp } from "./app.js";

export type Permissions = Readonly<Record<string, string | undefined>>;

export interface AppFacts {
  name: string;
  /** Undefined for an enterprise. */
  owner: string | undefined;
  webUrl: string;
  /** Where its owner edits it. */
  settingsUrl: string;
  permissions: Permissions;
  events: string[];
}

export interface InstallationFacts {
  account: string;
  suspended: boolean;
  /** What its owner has approved, which may be less than the App now asks for. */
  permissions: Permissions;
}

export async function inspectApp({ octokit }: GitHubApp): Promise<AppFacts> {
  const { data } = await octokit.rest.apps.getAuthenticated();
  if (!data) throw new Error("GitHub did not describe the App.");

  const owner = "login" in data.owner ? data.owner : undefined;
  const account = owner?.type === "Organization" ? `/organizations/${owner.login}` : "";

  return {
    name: data.name,
    owner: owner?.login,
    webUrl: data.html_url,
    settingsUrl: new URL(`${account}/settings/apps/${data.slug}`, data.html_url).href,
    permissions: data.permissions,
    events: data.events,
  };
}

export async function inspectInstallations({ octokit }: GitHubApp): Promise<InstallationFacts[]> {
  const found = await octokit.paginate(octokit.rest.apps.listInstallations, { per_page: 100 });

  return found.map(({ id, account, suspended_at, permissions }) => ({
    account: account && "login" in account ? account.login : `installation ${id}`,
    suspended: Boolean(suspended_at),
    permissions,
  }));
}

export async function inspectWebhook({
  octokit,
}: GitHubApp): Promise<{ url: string; contentType: string | undefined }> {
  const { data } = await octokit.rest.apps.getWebhookConfigForApp();
  return { url: data.url ?? "", contentType: data.content_type };
}

export function installUrl({ webUrl }: { webUrl: string }): string {
  return `${webUrl}/installations/new`;
}
