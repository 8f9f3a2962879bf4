import { type Context, Hono, type MiddlewareHandler } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { csrf } from "hono/csrf";
import { bearsToken, isSession, newSession, SESSION_SECONDS, sameSecret } from "./auth.js";
import { closedPage, signInPage } from "./pages/gate.js";

const COOKIE = "forge_session";

export interface Access {
  adminToken: string | undefined;
  publicUrl?: string;
}

/** Refuses a form that another site has posted. No browser adds a bearer token by itself. */
export function refuseForeignForms({ adminToken, publicUrl }: Access): MiddlewareHandler {
  const check = csrf({
    origin: (origin, { req }) =>
      [req.url, publicUrl].some((url) => url && new URL(url).origin === origin),
  });

  return (context, next) =>
    adminToken && bearsToken(context, adminToken) ? next() : check(context, next);
}

/** Shows the sign-in form in place of the page, so that a link to a run survives signing in. */
export function requireSignIn({ adminToken }: Access): MiddlewareHandler {
  return async (context, next) => {
    if (!adminToken) return context.html(closedPage(), 403);

    const signedIn = isSession(getCookie(context, COOKIE) ?? "", adminToken);
    if (signedIn || bearsToken(context, adminToken)) return next();

    const { pathname, search } = new URL(context.req.url);
    const wanted = context.req.method === "GET" ? pathname + search : "/";
    return context.html(signInPage(wanted), 401, { "www-authenticate": "Bearer" });
  };
}

export function signInRoutes({ adminToken, publicUrl }: Access): Hono {
  const app = new Hono();

  app.get("/sign-in", (context) => context.redirect("/"));

  app.post("/sign-in", async (context) => {
    if (!adminToken) return context.html(closedPage(), 403);

    const { token, next } = await context.req.parseBody();
    const wanted = localPath(String(next));
    if (!sameSecret(String(token ?? "").trim(), adminToken)) {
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

  app.post("/sign-out", (context) => {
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
