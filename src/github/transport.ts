import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/rest";
import { z } from "zod";
import { messageOf } from "../domain/errors.js";
import { clip } from "../text/truncate.js";
import { proxiedFetch } from "./proxy.js";

const DEADLINE_MS = 60_000;
const RETRY_WAITS_MS = [500, 2000, 5000];
/** A longer wait is the queue's job: it holds no worker. */
const LONGEST_RATE_LIMIT_WAIT_MS = 65_000;

const ACCESS_LOST = {
  key: "GitHub does not accept the App's key. Check APP_ID, PRIVATE_KEY and this machine's clock.",
  suspended: "The App's installation is suspended.",
  gone: "The repository was deleted or moved, or the App is no longer installed on it.",
  contents:
    "The App lacks write access to the repository's contents. An owner can grant it in the " +
    "installation's settings.",
};

export class GitHubError extends Error {
  override readonly name: string = "GitHubError";

  constructor(
    message: string,
    /** 0 when no answer arrived. */
    readonly status: number,
    /** Whether the same call may succeed later. */
    readonly transient: boolean,
    /** Set for a rate limit, which also means that the call had no effect. */
    readonly waitMs?: number,
  ) {
    super(message);
  }
}

/** The App has lost its access. The message says so plainly, and what a person can do. */
export class AccessError extends GitHubError {
  override readonly name = "AccessError";

  constructor(
    readonly reason: keyof typeof ACCESS_LOST,
    status: number,
  ) {
    // These two get mended, and until then Forge could not even say that it has given up.
    super(ACCESS_LOST[reason], status, reason === "suspended" || reason === "key");
  }
}

export interface Credentials {
  /** The value of the Authorization header. */
  header(): Promise<string>;
  /** GitHub has refused the last one. Absent for the App's key, which has no replacement. */
  discard?(): void;
  /** Whether the last one is so new that some of GitHub's servers may not know it. */
  isYoung?(): boolean;
}

/** What GitHub answers to a token that it does not know yet. */
export const REFUSALS = [401, 403, 404];

/** Pass as a call's `request` when sending it twice would do something twice. */
export const AT_MOST_ONCE = { atMostOnce: true };

/** The same, for a write that a person may forbid while a rate limit is waited out. `check` throws. */
export function whileAllowed(check?: () => Promise<void>, signal?: AbortSignal): object {
  return { ...AT_MOST_ONCE, beforeRepeat: check, signal };
}

/** For a call whose refusal will be believed: with a young token, it is asked for again first. */
export const DOUBT_REFUSAL = { doubtRefusal: true };

/** For a call that tests a token: a refusal is its answer. */
export const JUST_ASK = { justAsk: true };

/**
 * Probot's own client is not used for calls: it repeats a POST that may have taken effect, sets no
 * deadline, keeps a refused token, and can sleep for an hour.
 */
export function connect(baseUrl: string, credentials: Credentials): Octokit {
  const silent = (): void => {};
  const log = { debug: silent, info: silent, warn: silent, error: silent };
  const fetch = proxiedFetch(baseUrl);
  const octokit = new Octokit({ baseUrl, userAgent: "forge", log, request: { fetch } });

  octokit.hook.wrap("request", async (request, options) => {
    const { atMostOnce, doubtRefusal, justAsk, beforeRepeat, signal: stop } = options.request ?? {};

    for (let tries = 0; ; tries++) {
      options.headers.authorization = await credentials.header();
      const deadline = AbortSignal.timeout(DEADLINE_MS);
      const signal = stop ? AbortSignal.any([stop, deadline]) : deadline;
      options.request = { ...options.request, signal };

      try {
        const response = await request(options);
        throwIfRateLimited(response);
        return response;
      } catch (cause) {
        if (!deadline.aborted) stop?.throwIfAborted();

        const error = classify(cause, `${options.method} ${options.url}`);
        const refused = REFUSALS.includes(error.status) && error.waitMs === undefined;
        if (refused && justAsk) throw error;
        if (error.status === 401 && !credentials.discard) throw new AccessError("key", 401);

        // The first 401 may be an expiry. After it the token is new, and another would be newer still.
        if (error.status === 401 && tries === 0) credentials.discard?.();

        const doubted = refused && error.status !== 401 && doubtRefusal && credentials.isYoung?.();
        const wait = doubted ? RETRY_WAITS_MS[tries] : waitBeforeRetry(error, tries, !!atMostOnce);
        if (wait === undefined) {
          // A token keeps the permissions that it was made with, even after more are granted.
          if (refused && error.status !== 404) credentials.discard?.();
          throw error;
        }
        await sleep(wait);
        await beforeRepeat?.();
      }
    }
  });

  return octokit;
}

function waitBeforeRetry(
  error: GitHubError,
  tries: number,
  atMostOnce: boolean,
): number | undefined {
  const backoff = RETRY_WAITS_MS[tries];
  if (backoff === undefined || error instanceof AccessError) return undefined;

  if (error.status === 401) return tries === 0 ? 0 : backoff;
  if (error.waitMs !== undefined) {
    return error.waitMs <= LONGEST_RATE_LIMIT_WAIT_MS ? error.waitMs : undefined;
  }
  return error.transient && !atMostOnce ? backoff : undefined;
}

const graphqlErrorsSchema = z.object({
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })),
});

/** GraphQL reports both of its rate limits with status 200. */
function throwIfRateLimited(response: { url: string; data: unknown }): void {
  if (!response.url.endsWith("/graphql")) return;

  const limit = graphqlErrorsSchema
    .safeParse(response.data)
    .data?.errors.find(({ type, message }) => /rate.limit/i.test(`${type} ${message}`));
  if (limit) throw Object.assign(new Error(`Rate limit: ${limit.message}`), { response });
}

const answerSchema = z.object({
  response: z.object({ status: z.number(), headers: z.record(z.string(), z.unknown()) }),
});

function classify(cause: unknown, call: string): GitHubError {
  const said = clip(messageOf(cause), 500);
  const answer = answerSchema.safeParse(cause).data?.response;
  if (!answer) return new GitHubError(`GitHub could not be reached (${call}): ${said}`, 0, true);

  const { status, headers } = answer;
  if (status === 403 && /has been suspended/i.test(said)) return new AccessError("suspended", 403);

  const needs = status === 403 && headers["x-accepted-github-permissions"];
  const message = `GitHub answered ${status} to ${call}: ${said}${needs ? ` (needs ${needs})` : ""}`;

  const limited = status === 429 || ([200, 403].includes(status) && /rate limit/i.test(said));
  if (!limited) return new GitHubError(message, status, status >= 500 || status === 401);

  return new GitHubError(message, status, true, rateLimitWaitMs(headers));
}

function rateLimitWaitMs(headers: Record<string, unknown>): number {
  const after = Number(headers["retry-after"]);
  if (after >= 0) return after * 1000;

  const reset = Number(headers["x-ratelimit-reset"]);
  const spent = headers["x-ratelimit-remaining"] === "0" && reset > 0;
  return spent ? Math.max(reset * 1000 - Date.now(), 0) + 1000 : 60_000;
}

/** Makes a thing exactly once: a failed write may have taken effect, so each try looks first. */
export async function findOrCreate<Thing>(
  find: () => Promise<Thing | undefined>,
  create: () => Promise<Thing>,
): Promise<Thing> {
  for (let tries = 0; ; tries++) {
    const existing = await find();
    if (existing !== undefined) return existing;

    try {
      return await create();
    } catch (error) {
      const wait = RETRY_WAITS_MS[tries];
      const uncertain = error instanceof GitHubError && error.transient && !error.waitMs;
      if (!uncertain || wait === undefined) throw error;
      await sleep(wait);
    }
  }
}

/** Undefined when GitHub answers the call itself, not the request for its token, with one of these. */
export async function unless<Value>(
  statuses: readonly number[],
  call: Promise<Value>,
): Promise<Value | undefined> {
  try {
    return await call;
  } catch (error) {
    if (!(error instanceof GitHubError) || error instanceof AccessError) throw error;
    if (error.transient || !statuses.includes(error.status)) throw error;
    return undefined;
  }
}
