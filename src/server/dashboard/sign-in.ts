import { type Context, Hono, type MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { csrf } from "hono/csrf";
import {
  bearerOf,
  createTokenCheck,
  RETRY_AFTER,
  TOO_MANY_TRIES,
  type TokenCheck,
} from "./auth.js";
import { closedPage, signInPage } from "./pages/gate.js";
import { isSession, newSession, SESSION_SECONDS, signOut } from "./sessions.js";
import type { Parts } from "./views/parts.js";

const COOKIE = "forge_session";

export interface Access {
  adminToken: string | undefined;
  publicUrl?: string;
  /** For bearer tokens. The form counts its own tries, so that it cannot lock a scraper out. */
  checkBearer: TokenCheck;
}

/** Refuses a form that another site has posted. No browser adds a bearer token by itself. */
export function refuseForeignForms({ checkBearer, publicUrl }: Access): MiddlewareHandler {
  const check = csrf({
    origin: (origin, { req }) =>
      [req.url, publicUrl].some((url) => url && new URL(url).origin === origin),
  });

  return (context, next) =>
    checkBearer(context, bearerOf(context)) === "right" ? next() : check(context, next);
}

/** Shows the sign-in form in place of the page, so that a link to a run survives signing in. */
export function requireSignIn({
  adminToken,
  checkBearer,
  store,
}: Access & Parts): MiddlewareHandler {
  return async (context, next) => {
    if (!adminToken) return context.html(closedPage(), 403);

    if (await isSession(store.db, getCookie(context, COOKIE) ?? "", adminToken)) return next();

    const verdict = checkBearer(context, bearerOf(context));
    if (verdict === "right") return next();
    if (verdict === "slowed") return context.text(TOO_MANY_TRIES, 429, RETRY_AFTER);

    const { pathname, search } = new URL(context.req.url);
    const wanted = context.req.method === "GET" ? pathname + search : "/";
    return context.html(signInPage(wanted), 401, { "www-authenticate": "Bearer" });
  };
}

export function signInRoutes({ adminToken, publicUrl, store }: Access & Parts): Hono {
  const app = new Hono();
  const checkToken = createTokenCheck(adminToken);

  app.get("/sign-in", (context) => context.redirect("/"));

  app.post("/sign-in", async (context) => {
    if (!adminToken) return context.html(closedPage(), 403);

    const { token, next } = await context.req.parseBody();
    const wanted = localPath(String(next));
    const verdict = checkToken(context, String(token ?? "").trim());
    if (verdict === "slowed")
      return context.html(signInPage(wanted, TOO_MANY_TRIES), 429, RETRY_AFTER);
    if (verdict === "wrong") {
      return context.html(signInPage(wanted, "That is not the admin token."), 401);
    }

    // Lax, because a link from GitHub must arrive signed in.
    setCookie(context, COOKIE, newSession(adminToken), {
      httpOnly: true,
      sameSite: "Lax",
      secure: isOverHttps(context, publicUrl),
      maxAge: SESSION_SECONDS,
    });
    return context.redirect(wanted, 303);
  });

  app.post("/sign-out", async (context) => {
    if (adminToken) await signOut(store.db, getCookie(context, COOKIE) ?? "", adminToken);
    deleteCookie(context, COOKIE);
    return context.redirect("/", 303);
  });

  return app;
}

function localPath(wanted: string): string {
  return /^\/(?![/\\])[!-~]*$/.test(wanted) ? wanted : "/";
}

/** A proxy ends TLS, so the browser's own word on where the form was is the best there is. */
function isOverHttps({ req }: Context, publicUrl: string | undefined): boolean {
  return (req.header("origin") ?? publicUrl ?? req.url).startsWith("https:");
}
