import { findRepository, timestamp } from "../model/hub.js";
import { found, Refusal } from "../model/refusals.js";
import { appShape, repositoryShape, userShape } from "../model/shapes.js";
import { credentialOf, issueToken, requireApp, requireToken } from "../server/auth.js";
import { list } from "../server/paging.js";

function installationShape(hub, { id, owner, suspended }) {
  const { permissions, events } = appShape(hub);
  return {
    id,
    account: userShape(hub, owner),
    app_id: hub.app.id,
    app_slug: hub.app.slug,
    target_type: "Organization",
    repository_selection: "all",
    permissions,
    events,
    suspended_at: suspended ? timestamp() : null,
  };
}

export function appRoutes(api) {
  api.get("/app", (c) => {
    requireApp(c);
    const { hub } = c.var;
    return c.json({ ...appShape(hub), installations_count: hub.installations.length });
  });

  api.get("/app/installations", (c) => {
    requireApp(c);
    const { hub } = c.var;
    return list(c, hub.installations, (installation) => installationShape(hub, installation));
  });

  api.post("/app/installations/:id/access_tokens", (c) => {
    requireApp(c);
    const { hub, body } = c.var;
    const installation = hub.installations.find(({ id }) => id === Number(c.req.param("id")));
    if (installation?.suspended) throw new Refusal(403, "This installation has been suspended");

    const { token, permissions, repositories, expiresAt } = issueToken(
      hub,
      found(installation),
      body,
    );

    const repository_selection = repositories ? "selected" : "all";
    const expires_at = timestamp(expiresAt);
    const chosen = repositories?.map((name) =>
      repositoryShape(findRepository(hub, installation.owner, name)),
    );
    return c.json(
      { token, expires_at, permissions, repository_selection, repositories: chosen },
      201,
    );
  });

  api.delete("/installation/token", (c) => {
    requireToken(c).revoked = true;
    return c.body(null, 204);
  });

  api.get("/users/:login", (c) => {
    // Open to anyone, but an App's JWT is not a credential here.
    if (credentialOf(c)) requireToken(c);

    const { hub } = c.var;
    return c.json(userShape(hub, found(hub.accounts.get(c.req.param("login"))).login));
  });
}
