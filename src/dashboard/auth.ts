import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";

export const SESSION_SECONDS = 7 * 24 * 60 * 60;

/** Lets through only the admin token, as a bearer token. With none set, nothing gets through. */
export function requireAdmin(adminToken: string | undefined): MiddlewareHandler {
  return async (context, next) => {
    if (!adminToken)
      return context.json({ error: "Set FORGE_ADMIN_TOKEN to open this route." }, 403);
    if (bearsToken(context, adminToken)) return next();

    context.header("www-authenticate", "Bearer");
    return context.json({ error: "Send the admin token as a bearer token." }, 401);
  };
}

export function bearsToken(context: Context, adminToken: string): boolean {
  const given = /^Bearer +(.+)$/i.exec(context.req.header("authorization") ?? "")?.[1] ?? "";
  return sameSecret(given, adminToken);
}

export function sameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(digest(given), digest(expected));
}

/** A signed expiry time. Any process with the token can check it, and a new token voids it. */
export function newSession(adminToken: string): string {
  return sessionUntil(Date.now() + SESSION_SECONDS * 1000, adminToken);
}

export function isSession(value: string, adminToken: string): boolean {
  const expiry = Number.parseInt(value, 10);
  return expiry > Date.now() && sameSecret(value, sessionUntil(expiry, adminToken));
}

function sessionUntil(expiry: number, adminToken: string): string {
  const signature = createHmac("sha256", adminToken).update(`session until ${expiry}`);
  return `${expiry}.${signature.digest("base64url")}`;
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
