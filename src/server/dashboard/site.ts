import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import type { Logger } from "pino";
import { ICON, SCRIPT, STYLESHEET } from "./assets/index.js";
import { problemPage, unknownPage } from "./pages/gate.js";
import { repositoryRoutes } from "./repository-routes.js";
import { runRoutes } from "./run-routes.js";
import { type Access, refuseForeignForms, requireSignIn, signInRoutes } from "./sign-in.js";
import type { Parts } from "./views/parts.js";

const PRIVATE_PATHS = ["/", "/runs/*", "/memory/*", "/results"];
const FORM_BYTES = 64 * 1024;

const HEADERS: Parameters<typeof secureHeaders>[0] = {
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    styleSrc: ["'self'"],
    scriptSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    formAction: ["'self'"],
    baseUri: ["'none'"],
    frameAncestors: ["'none'"],
  },
  // With no referrer at all, a browser would also withhold a form's origin.
  referrerPolicy: "same-origin",
  // That is for whoever ends TLS, who knows what else the domain serves.
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
};

/** The dashboard's pages. */
export function createSite(options: Parts & Access & { log: Logger }): Hono {
  const app = new Hono();

  for (const { path, type, text } of [STYLESHEET, SCRIPT, ICON]) {
    const headers = { "content-type": type, "cache-control": "max-age=31536000, immutable" };
    app.get(path, secureHeaders(HEADERS), (context) => context.body(text, 200, headers));
  }

  for (const path of [...PRIVATE_PATHS, "/sign-in", "/sign-out"]) {
    app.use(path, secureHeaders(HEADERS), (context, next) => {
      context.header("cache-control", "no-store");
      return next();
    });
    app.post(path, refuseForeignForms(options), bodyLimit({ maxSize: FORM_BYTES }));
  }
  for (const path of PRIVATE_PATHS) app.use(path, requireSignIn(options));

  app.route("/", signInRoutes(options));
  app.route("/", runRoutes(options));
  app.route("/", repositoryRoutes(options));

  app.all("*", secureHeaders(HEADERS), (context) => context.html(unknownPage(), 404));

  app.onError((error, context) => {
    if (error instanceof HTTPException) {
      const title = error.status === 404 ? "Not found" : "Nothing was changed";
      const advice = error.message || "The form is too large, or was not sent from this dashboard.";
      return context.html(problemPage(title, advice), error.status);
    }

    options.log.error({ err: error }, "A page failed");
    return context.html(problemPage("Something went wrong", "The server's log says what."), 500);
  });

  return app;
}
