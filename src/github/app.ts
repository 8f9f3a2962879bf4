import type { Octokit } from "@octokit/rest";
import type { Logger } from "pino";
import { Probot } from "probot";
import { z } from "zod";
import type { AppSettings } from "../config/operator.js";
import type { Repository } from "../domain/repository.js";
import type { Redactor } from "../text/redact.js";
import type { Identity, Remote } from "../workspace/workspace.js";
import { createTokens, type Grant, isYoung, parametersOf } from "./tokens.js";
import { connect, unless } from "./transport.js";

export interface AppIdentity {
  slug: string;
  /** The account that registered the App. */
  owner: string | undefined;
  /** An enterprise owns it, and so only that enterprise's organisations can install it. */
  internal: boolean;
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
  /**
   * With a token for this repository's contents alone. `afterFailure` has it checked first. Git's
   * servers may still refuse one that is `young`.
   */
  remote(access: "read" | "write", afterFailure?: boolean): Promise<Remote & { young: boolean }>;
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

  const tokens = createTokens(baseUrl, asApp, redactor);

  function asInstallation(repository: Repository): Octokit {
    let current: Grant | undefined;

    return connect(baseUrl, {
      async header() {
        current = await tokens.get(repository, "all");
        return `token ${current.token}`;
      },
      discard: () => tokens.discard(repository, "all"),
      isYoung: () => !!current && isYoung(current, "api"),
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
      // A new token also has the permissions that were granted since the last.
      tokens.discard(repository, "all");
      return (await tokens.get(repository, "all")).repository;
    },

    async open(repository) {
      const octokit = asInstallation(repository);
      const app = await describe();
      committer ??= await findCommitter(octokit, app.slug, repository);
      const at = parametersOf(repository);

      return {
        repository,
        app: { ...app, committer },
        octokit,
        at,
        redact: (text) => redactor.redact(text),

        async remote(access, afterFailure) {
          const grant = await (afterFailure ? tokens.recheck : tokens.get)(repository, access);
          Object.assign(at, parametersOf(grant.repository));
          return {
            url: grant.repository.cloneUrl,
            token: grant.token,
            tokenFor: (name) => tokens.forSibling(grant.repository, name),
            young: isYoung(grant, "git"),
          };
        },
      };
    },
  };
}

async function describeApp(asApp: Octokit): Promise<Omit<AppIdentity, "committer">> {
  const { data } = await asApp.rest.apps.getAuthenticated();
  const owner = data?.owner && "login" in data.owner ? data.owner.login : undefined;

  return { slug: data?.slug ?? "forge", owner, internal: !!data?.owner && !owner };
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
