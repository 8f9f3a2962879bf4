// Registering an App from a manifest. The stand-in has one App, which a registration redefines.
import { randomBytes } from "node:crypto";
import { html } from "hono/html";
import { accountOf } from "../model/hub.js";
import { found, Refusal } from "../model/refusals.js";
import { appShape } from "../model/shapes.js";
import { requireApp } from "../server/auth.js";

const SIGNED_IN = "maintainer";

function readManifest(bytes) {
  const manifest = JSON.parse(new URLSearchParams(bytes.toString()).get("manifest") ?? "{}");
  const { url, redirect_url, hook_attributes, name = "", default_events = [] } = manifest;

  if (![url, redirect_url, hook_attributes?.url].every((it) => URL.canParse(it))) {
    throw new Refusal(422, "Invalid GitHub App configuration: a URL is missing");
  }
  if (name.length > 34) throw new Refusal(422, "Name cannot be longer than 34 characters");
  if (default_events.some((event) => event.startsWith("installation"))) {
    throw new Refusal(422, "Default events unsupported: installation");
  }
  return manifest;
}

export function manifestRoutes(app) {
  const drafts = new Map();

  app.on("POST", ["/settings/apps/new", "/organizations/:owner/settings/apps/new"], (c) => {
    const code = randomBytes(20).toString("hex");
    const manifest = readManifest(c.var.bytes);
    const owner = c.req.param("owner");
    drafts.set(code, { manifest, owner, state: c.req.query("state") });

    return c.html(html`<form method="post" action="/settings/apps/confirm/${code}">
      <button>Create GitHub App for ${owner ?? SIGNED_IN}</button>
    </form>`);
  });

  app.post("/settings/apps/confirm/:code", (c) => {
    const code = c.req.param("code");
    const draft = found(drafts.get(code));
    draft.confirmed = true;

    const query = new URLSearchParams({ code, ...(draft.state && { state: draft.state }) });
    return c.redirect(`${draft.manifest.redirect_url}?${query}`);
  });

  app.post("/api/v3/app-manifests/:code/conversions", (c) => {
    const { hub } = c.var;
    const draft = drafts.get(c.req.param("code"));
    found(draft?.confirmed);
    drafts.delete(c.req.param("code"));

    // The webhook's URL is only reported. Deliveries go where `deliverTo` says, which is loopback.
    const { name, default_permissions, default_events, hook_attributes } = draft.manifest;
    Object.assign(hub.app, {
      name,
      owner: accountOf(hub, draft.owner ?? SIGNED_IN, draft.owner ? "Organization" : "User").login,
      permissions: default_permissions,
      events: default_events,
      registeredUrl: hook_attributes.url,
    });

    const pem = hub.app.privateKey.export({ type: "pkcs1", format: "pem" });
    return c.json({ ...appShape(hub), pem, webhook_secret: hub.app.webhookSecret }, 201);
  });

  app.get("/api/v3/app/hook/config", (c) => {
    requireApp(c);
    const { registeredUrl, webhookUrl } = c.var.hub.app;
    const url = registeredUrl ?? webhookUrl ?? "";

    return c.json({ url, content_type: "json", secret: "********", insecure_ssl: "0" });
  });
}
