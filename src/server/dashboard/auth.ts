import { createHash, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { LRUCache } from "lru-cache";

export const SHORTEST_TOKEN = 16;

const FREE_TRIES = 10;
const SECONDS_PER_TRY = 2;
const MOST_ADDRESSES = 10_000;

export const TOO_MANY_TRIES = `Too many wrong tries. Wait ${SECONDS_PER_TRY} seconds.`;
export const RETRY_AFTER = { "retry-after": String(SECONDS_PER_TRY) };

/** `slowed`: the token was not looked at, so the answer tells a guesser nothing. */
export type TokenCheck = (context: Context, given: string) => "right" | "wrong" | "slowed";

/** A token that could be guessed counts as none. */
export function usableToken(adminToken: string | undefined): string | undefined {
  return adminToken && adminToken.length >= SHORTEST_TOKEN ? adminToken : undefined;
}

/** An address has a few wrong tries, and then one every few seconds. */
export function createTokenCheck(adminToken: string | undefined): TokenCheck {
  const paidOffAt = new LRUCache<string, number>({ max: MOST_ADDRESSES });
  const price = SECONDS_PER_TRY * 1000;

  return (context, given) => {
    if (!adminToken || given === "") return "wrong";

    const address = String(context.env?.incoming?.socket?.remoteAddress);
    const debt = Math.max(0, (paidOffAt.get(address) ?? 0) - Date.now());
    if (debt > (FREE_TRIES - 1) * price) return "slowed";
    if (sameSecret(given, adminToken)) return "right";

    paidOffAt.set(address, Date.now() + debt + price);
    return "wrong";
  };
}

/** Lets through only the admin token, as a bearer token. With none set, nothing gets through. */
export function requireAdmin(adminToken: string | undefined, check: TokenCheck): MiddlewareHandler {
  return async (context, next) => {
    if (!adminToken) {
      const error = `Set FORGE_ADMIN_TOKEN to ${SHORTEST_TOKEN} characters or more to open this route.`;
      return context.json({ error }, 403);
    }

    const verdict = check(context, bearerOf(context));
    if (verdict === "right") return next();
    if (verdict === "slowed") return context.json({ error: TOO_MANY_TRIES }, 429, RETRY_AFTER);

    context.header("www-authenticate", "Bearer");
    return context.json({ error: "Send the admin token as a bearer token." }, 401);
  };
}

export function bearerOf(context: Context): string {
  return /^Bearer +(.+)$/i.exec(context.req.header("authorization") ?? "")?.[1] ?? "";
}

export function sameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(digest(given), digest(expected));
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
