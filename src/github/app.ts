import type { Octokit } from "@octokit/rest";
import type { Logger } from "pino";
import { Probot } from "probot";
import { z } from "zod";
import type { AppSettings } from "../config/operator.js";
import type { Redactor } from "../core/redact.js";
import type { Repository } from "../core/repository.js";
import type { Identity, Remote } from "../workspace/workspace.js";
import { AccessError, connect, GitHubError, unless } from "./transport.js";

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
  /** The parameters that name the repository in a call. `remote` brings them up to date. */
  readonly at: { owner: string; repo: string };
  redact(text: string): string;
  /** With a token made just now, for this repository's contents alone. */
  remote(access: "read" | "write"): Promise<Remote>;
}

export interface GitHubApp {
  readonly probot: Probot;
  /** Acts as the App itself, in no installation. */
  readonly octokit: Octokit;
  /** The slug and the owner, from GitHub. They are asked for once. */
  describe(): Promise<Omit<AppIdentity, "committer">>;
  /** The repository under the name that it has now. Throws an AccessError if it is out of reach. */
  locate(repository: Repository): Promise<Repository>;
  open(repository: Repository): Promise<RepositoryClient>;
}

type Permissions = { contents: "read" | "write" };

interface Grant {
  token: string;
  expiresAt: number;
  /** As GitHub named it when it made the token. */
  repository: Repository;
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
  });

  async function mint(repository: Repository, permissions?: Permissions): Promise<Grant> {
    const grant = await requestToken(asApp, repository, permissions);
    redactor.add(grant.token);
    return grant;
  }

  const tokens = new Map<string, Grant>();
  const keyOf = ({ installationId, id }: Repository): string => `${installationId}/${id}`;

  function asInstallation(repository: Repository): Octokit {
    const key = keyOf(repository);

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
    octokit: asApp,
    describe,

    async locate(repository) {
      const grant = await mint(repository);
      tokens.set(keyOf(repository), grant);
      return grant.repository;
    },

    async open(repository) {
      const octokit = asInstallation(repository);
      const { slug, owner: appOwner } = await describe();
      committer ??= await findCommitter(octokit, slug, repository);
      const at = parametersOf(repository);

      return {
        repository,
        app: { slug, owner: appOwner, committer },
        octokit,
        at,
        redact: (text) => redactor.redact(text),

        async remote(contents) {
          const { token, repository: current } = await mint(repository, { contents });
          Object.assign(at, parametersOf(current));
          return { url: current.cloneUrl, token };
        },
      };
    },
  };
}

function parametersOf({ name }: Repository): RepositoryClient["at"] {
  const [owner = "", repo = ""] = name.split("/");
  return { owner, repo };
}

/** Asks by the repository's id, which a rename keeps. */
async function requestToken(
  asApp: Octokit,
  repository: Repository,
  permissions: Permissions | undefined,
): Promise<Grant> {
  const { data } = await asApp.rest.apps
    .createInstallationAccessToken({
      installation_id: Number(repository.installationId),
      repository_ids: [Number(repository.id)],
      permissions,
    })
    .catch((error: unknown) => Promise.reject(explainRefusal(error)));

  const now = data.repositories?.find(({ id }) => String(id) === repository.id);
  const renamed = now && now.full_name !== repository.name;
  const place = renamed && { name: now.full_name, cloneUrl: now.clone_url, webUrl: now.html_url };

  return {
    token: data.token,
    expiresAt: Date.parse(data.expires_at),
    repository: { ...repository, ...place },
  };
}

function explainRefusal(error: unknown): unknown {
  if (!(error instanceof GitHubError) || ![404, 422].includes(error.status)) return error;
  return new AccessError(/permissions/.test(error.message) ? "contents" : "gone", error.status);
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
