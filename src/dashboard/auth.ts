import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";

/** Lets through only the admin token, as a bearer token. With none set, nothing gets through. */
export function requireAdmin(adminToken: string | undefined): MiddlewareHandler {
  return async (context, next) => {
    if (!adminToken)
      return context.json({ error: "Set FORGE_ADMIN_TOKEN to open this route." }, 403);

    const given = /^Bearer +(.+)$/i.exec(context.req.header("authorization") ?? "")?.[1] ?? "";
    if (timingSafeEqual(digest(given), digest(adminToken))) return next();

    context.header("www-authenticate", "Bearer");
    return context.json({ error: "Send the admin token as a bearer token." }, 401);
  };
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
