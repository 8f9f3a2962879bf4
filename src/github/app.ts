import type { Octokit } from "@octokit/rest";
import type { Logger } from "pino";
import { Probot } from "probot";
import { z } from "zod";
import type { AppSettings } from "../config/operator.js";
import type { Redactor } from "../core/redact.js";
import type { Repository } from "../core/repository.js";
import type { Identity, Remote } from "../workspace/workspace.js";
import { connect, unless } from "./transport.js";

const TOKEN_MARGIN_MS = 5 * 60_000;

export interface AppIdentity {
  slug: string;
  /** The account that registered the App. */
  owner: string | undefined;
  committer: Identity;
}

/** Access to one repository. Only the functions of this folder look inside. */
export interface RepositoryClient {
  readonly repository: Repository;
  readonly app: AppIdentity;
  readonly octokit: Octokit;
  /** The parameters that name the repository in a call. */
  readonly at: { owner: string; repo: string };
  redact(text: string): string;
  /** With a token made just now, for this repository's contents alone. */
  remote(access: "read" | "write"): Promise<Remote>;
}

export interface GitHubApp {
  readonly probot: Probot;
  /** The slug and the owner, from GitHub. They are asked for once. */
  describe(): Promise<Omit<AppIdentity, "committer">>;
  open(repository: Repository): Promise<RepositoryClient>;
}

export function createGitHubApp(settings: AppSettings, redactor: Redactor, log: Logger): GitHubApp {
  const { appId, privateKey, webhookSecret: secret, githubApiUrl: baseUrl } = settings;

  // At the debug level Probot logs whole payloads.
  const quiet = log.child({}, { level: log.isLevelEnabled("warn") ? "warn" : log.level });
  const probot = new Probot({ appId, privateKey, secret, baseUrl, log: quiet });

  const asApp = connect(baseUrl, {
    async header() {
      const signed = await (await probot.auth()).auth({ type: "app" });
      return `bearer ${z.object({ token: z.string() }).parse(signed).token}`;
    },
    discard() {},
  });

  async function mint(
    repository: Repository,
    permissions?: { contents: "read" | "write" },
  ): Promise<{ token: string; expiresAt: number }> {
    const { data } = await asApp.rest.apps.createInstallationAccessToken({
      installation_id: Number(repository.installationId),
      repository_ids: [Number(repository.id)],
      permissions,
    });

    redactor.add(data.token);
    return { token: data.token, expiresAt: Date.parse(data.expires_at) };
  }

  const tokens = new Map<string, { token: string; expiresAt: number }>();

  function asInstallation(repository: Repository): Octokit {
    const key = `${repository.installationId}/${repository.id}`;

    return connect(baseUrl, {
      async header() {
        const known = tokens.get(key);
        const fresh = known && known.expiresAt - Date.now() > TOKEN_MARGIN_MS;
        const current = fresh ? known : await mint(repository);

        tokens.set(key, current);
        return `token ${current.token}`;
      },
      discard: () => tokens.delete(key),
    });
  }

  let description: Omit<AppIdentity, "committer"> | undefined;
  let committer: Identity | undefined;

  async function describe(): Promise<Omit<AppIdentity, "committer">> {
    description ??= await describeApp(asApp);
    return description;
  }

  return {
    probot,
    describe,

    async open(repository) {
      const octokit = asInstallation(repository);
      const { slug, owner: appOwner } = await describe();
      committer ??= await findCommitter(octokit, slug, repository);
      const [owner = "", repo = ""] = repository.name.split("/");

      return {
        repository,
        app: { slug, owner: appOwner, committer },
        octokit,
        at: { owner, repo },
        redact: (text) => redactor.redact(text),
        remote: async (contents) => ({
          url: repository.cloneUrl,
          token: (await mint(repository, { contents })).token,
        }),
      };
    },
  };
}

async function describeApp(asApp: Octokit): Promise<Omit<AppIdentity, "committer">> {
  const { data } = await asApp.rest.apps.getAuthenticated();
  const owner = data?.owner && "login" in data.owner ? data.owner.login : undefined;

  return { slug: data?.slug ?? "forge", owner };
}

/** GitHub links a commit to the App by the id of its bot user, which is not the App's id. */
async function findCommitter(
  octokit: Octokit,
  slug: string,
  repository: Repository,
): Promise<Identity> {
  const name = `${slug}[bot]`;
  const user = await unless([403, 404], octokit.rest.users.getByUsername({ username: name }));
  const host = new URL(repository.webUrl).hostname;

  return { name, email: `${user ? `${user.data.id}+` : ""}${name}@users.noreply.${host}` };
}
