// GitHub can refuse a new token for some seconds, with 401, 403 or 404, while it spreads among its
// servers. Those answers also mean "no access" and "no such file", so no token is handed out before
// GitHub has been seen to accept it, and each is kept for as long as it lasts.
import { setTimeout as sleep } from "node:timers/promises";
import type { Octokit } from "@octokit/rest";
import { LRUCache } from "lru-cache";
import type { Repository } from "../domain/repository.js";
import type { Redactor } from "../text/redact.js";
import { AccessError, connect, GitHubError, JUST_ASK, REFUSALS } from "./transport.js";

const EXPIRY_MARGIN_MS = 5 * 60_000;
const MOST_TOKENS = 10_000;
/** In place of the id of a repository that only a submodule's URL names. */
const BY_NAME = "";

/** GitHub's advice is to wait 3, 10 and 30 seconds. Most tokens need far less. */
export const NEW_TOKEN_WAITS_MS = [500, 2000, 3000, 5000, 10_000, 30_000];
/** How long a server may still refuse a token that the API has accepted once. */
const SPREADING_MS = { api: 5000, git: 60_000 };
/** A token that is still refused after such a wait may be void, so another is tried beside it. */
const LONG_WAIT_MS = 2000;

/** `all` is every permission of the installation. The others are for git, on contents alone. */
export type Scope = "all" | "read" | "write";

interface NewToken {
  token: string;
  expiresAt: number;
  /** As GitHub named it when it made the token. */
  repository: Repository;
}

export interface Grant extends NewToken {
  acceptedAt: number;
}

export interface Tokens {
  get(repository: Repository, scope: Scope): Promise<Grant>;
  /** After a failure that may be the token's: the same one if GitHub accepts it, or else a new one. */
  recheck(repository: Repository, scope: Scope): Promise<Grant>;
  discard(repository: Repository, scope: Scope): void;
  /** Reads the contents of `owner/name` alone. Undefined if the installation does not cover it. */
  forSibling(repository: Repository, name: string): Promise<string | undefined>;
}

/** Whether one of GitHub's servers may not know the token yet, although another does. */
export function isYoung({ acceptedAt }: Grant, at: keyof typeof SPREADING_MS): boolean {
  return Date.now() - acceptedAt < SPREADING_MS[at];
}

export function parametersOf({ name }: Repository): { owner: string; repo: string } {
  const [owner = "", repo = ""] = name.split("/");
  return { owner, repo };
}

export function createTokens(baseUrl: string, asApp: Octokit, redactor: Redactor): Tokens {
  const kept = new LRUCache<string, Promise<Grant>>({ max: MOST_TOKENS });
  const keyOf = ({ installationId, id, name }: Repository, scope: Scope): string =>
    `${installationId}/${id}/${name}/${scope}`;

  async function mint(repository: Repository, scope: Scope): Promise<NewToken> {
    const grant = await requestToken(asApp, repository, scope);
    redactor.add(grant.token);
    return grant;
  }

  function renew(repository: Repository, scope: Scope): Promise<Grant> {
    const key = keyOf(repository, scope);
    const grant = untilAccepted(baseUrl, () => mint(repository, scope));

    kept.set(key, grant);
    grant.catch(() => kept.get(key) === grant && kept.delete(key));
    return grant;
  }

  async function get(repository: Repository, scope: Scope): Promise<Grant> {
    const known = kept.get(keyOf(repository, scope));
    if (!known) return renew(repository, scope);

    const grant = await known;
    return grant.expiresAt - Date.now() > EXPIRY_MARGIN_MS ? grant : renew(repository, scope);
  }

  return {
    get,
    discard: (repository, scope) => void kept.delete(keyOf(repository, scope)),

    async forSibling(repository, name) {
      const sibling = { ...repository, name };
      const owners = [repository, sibling].map((it) => parametersOf(it).owner.toLowerCase());
      if (owners[0] !== owners[1]) return undefined;

      try {
        return (await get({ ...sibling, id: BY_NAME }, "read")).token;
      } catch (error) {
        if (error instanceof AccessError) return undefined;
        throw error;
      }
    },

    async recheck(repository, scope) {
      const grant = await get(repository, scope);
      return (await refusalOf(baseUrl, grant)) ? renew(repository, scope) : grant;
    },
  };
}

async function untilAccepted(baseUrl: string, mint: () => Promise<NewToken>): Promise<Grant> {
  const grants = [await mint()];

  for (let tries = 0; ; tries++) {
    let refusal: GitHubError | undefined;
    for (const grant of grants) {
      refusal = await refusalOf(baseUrl, grant);
      if (!refusal) return { ...grant, acceptedAt: Date.now() };
    }

    const wait = NEW_TOKEN_WAITS_MS[tries];
    if (wait === undefined) {
      throw new GitHubError(`GitHub does not accept its new token. ${refusal?.message}`, 401, true);
    }
    await sleep(wait);
    if (wait >= LONG_WAIT_MS) grants.push(await mint());
  }
}

/** Asks for the repository itself, which every token may read. */
async function refusalOf(baseUrl: string, grant: NewToken): Promise<GitHubError | undefined> {
  const octokit = connect(baseUrl, { header: async () => `token ${grant.token}` });

  try {
    await octokit.rest.repos.get({ ...parametersOf(grant.repository), request: JUST_ASK });
    return undefined;
  } catch (error) {
    if (!(error instanceof GitHubError) || error instanceof AccessError) throw error;
    if (error.waitMs !== undefined || !REFUSALS.includes(error.status)) throw error;
    return error;
  }
}

/** Asks by the repository's id, which a rename keeps. */
async function requestToken(
  asApp: Octokit,
  repository: Repository,
  scope: Scope,
): Promise<NewToken> {
  const { data } = await asApp.rest.apps
    .createInstallationAccessToken({
      installation_id: Number(repository.installationId),
      ...(repository.id === BY_NAME
        ? { repositories: [parametersOf(repository).repo] }
        : { repository_ids: [Number(repository.id)] }),
      permissions: scope === "all" ? undefined : { contents: scope },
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
