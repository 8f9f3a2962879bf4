// Attachments. As on GitHub, a private one opens only at the signed address in rendered HTML.
import { randomUUID } from "node:crypto";

const PLAIN = /https?:\/\/[\w.:]+\/user-attachments\/assets\/([\da-f-]{36})/g;

/** Takes `{ bytes, isPrivate, redirectTo }`, and returns the address for a comment. */
export function addAttachment(hub, attachment) {
  const id = randomUUID();
  hub.attachments.set(id, { ...attachment, signature: randomUUID() });
  return `${hub.url}/user-attachments/assets/${id}`;
}

function signedUrl(hub, id) {
  return `${hub.url}/storage/user/1-${id}.png?v=1&jwt=${hub.attachments.get(id)?.signature}`;
}

/** Of the rendered text, only its images. */
function withHtml(hub, writing) {
  const images = [...(writing.body ?? "").matchAll(PLAIN)].map(
    ([, id]) => `<img alt="" src="${signedUrl(hub, id).replaceAll("&", "&amp;")}">`,
  );
  return { ...writing, body_html: images.join("\n") };
}

/** Must come before the API's routes. */
export function attachmentRoutes(app, hub) {
  app.use("/api/v3/*", async (c, next) => {
    await next();
    if (!c.res.ok || !c.req.header("accept")?.includes(".full")) return;

    const data = await c.res.json();
    const add = (writing) => withHtml(hub, writing);
    c.res = Response.json(Array.isArray(data) ? data.map(add) : add(data));
  });

  app.get("/user-attachments/assets/:id", (c) => {
    const id = c.req.param("id");
    const found = hub.attachments.get(id);
    if (!found || found.isPrivate) return c.text("Not Found", 404);

    return c.redirect(found.redirectTo ?? signedUrl(hub, id));
  });

  app.get("/storage/user/:name", (c) => {
    const found = hub.attachments.get(c.req.param("name").slice(2, -4));
    if (!found || found.signature !== c.req.query("jwt")) return c.text("Not Found", 404);

    return c.body(found.bytes, 200, { "content-type": "image/png" });
  });
}
