import { inBackground, timestamp } from "../model/hub.js";
import { found } from "../model/refusals.js";
import { attemptDelivery } from "../model/webhooks.js";
import { requireApp } from "../server/auth.js";

/** Past 2^53, like GitHub's. */
const FIRST_ID = 2n ** 60n + 1n;

/** Written by hand, because JSON.stringify cannot write such a number. */
function attemptJson({ delivery, status, at, redelivery }, index) {
  const { id: guid, event, action = null } = delivery;
  const rest = {
    guid,
    event,
    action,
    redelivery,
    status_code: status,
    delivered_at: timestamp(at),
  };
  return `{"id":${FIRST_ID + BigInt(index)},${JSON.stringify(rest).slice(1)}`;
}

export function deliveryRoutes(api) {
  api.get("/app/hook/deliveries", (c) => {
    requireApp(c);
    const { attempts, pageSize } = c.var.hub;
    const end = Number(c.req.query("cursor") ?? attempts.length);
    const start = Math.max(end - pageSize, 0);

    if (start > 0) {
      const next = new URL(c.req.url);
      next.searchParams.set("cursor", start);
      c.header("link", `<${next}>; rel="next"`);
    }

    const page = attempts.slice(start, end).map((it, index) => attemptJson(it, start + index));
    return c.body(`[${page.reverse().join()}]`, 200, { "content-type": "application/json" });
  });

  api.post("/app/hook/deliveries/:id/attempts", (c) => {
    requireApp(c);
    const { hub } = c.var;
    const { delivery } = found(hub.attempts[Number(BigInt(c.req.param("id")) - FIRST_ID)]);

    hub.outbox = hub.outbox.then(() => attemptDelivery(hub, delivery));
    inBackground(hub, hub.outbox);
    return c.json({}, 202);
  });
}
