import { randomUUID } from "node:crypto";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { Webhooks } from "@octokit/webhooks";
import { inBackground } from "./hub.js";
import { repositoryShape, userShape } from "./shapes.js";

const ANSWER_DEADLINE_MS = 30_000;

function post(hub, headers, body) {
  return new Promise((resolve) => {
    const options = { method: "POST", headers, agent: false, timeout: ANSWER_DEADLINE_MS };
    const outgoing = request(hub.app.webhookUrl, options, (response) => {
      response.resume();
      resolve(response.statusCode);
    });
    const abandon = () => outgoing.destroy();

    hub.closing.signal.addEventListener("abort", abandon);
    outgoing.on("close", () => hub.closing.signal.removeEventListener("abort", abandon));
    outgoing.on("timeout", abandon);
    outgoing.on("error", () => resolve(0));
    outgoing.end(body);
  });
}

/** One attempt. As on GitHub, a failure is only recorded: status 0 means that nobody answered. */
export async function attemptDelivery(hub, delivery) {
  if (!hub.app.webhookUrl || hub.closing.signal.aborted) return delivery;

  // GitHub writes the digits of an escape in upper case.
  const body = JSON.stringify(delivery.payload).replace(
    /\\(?:u([0-9a-f]{4})|\\)/g,
    (all, digits) => (digits ? `\\u${digits.toUpperCase()}` : all),
  );
  const headers = {
    "content-type": "application/json",
    "user-agent": "GitHub-Hookshot/stand-in",
    "x-github-event": delivery.event,
    "x-github-delivery": delivery.id,
    "x-hub-signature-256": await new Webhooks({ secret: hub.app.webhookSecret }).sign(body),
  };

  delivery.status = await post(hub, headers, body);
  const redelivery = delivery.attempts.push(delivery.status) > 1;
  hub.attempts.push({ delivery, status: delivery.status, at: Date.now(), redelivery });
  return delivery;
}

/** Deliveries leave one at a time, in order, and never hold up the request that caused them. */
export function enqueueDelivery(hub, event, payload) {
  const { action } = payload;
  const delivery = { id: randomUUID(), event, action, payload, status: null, attempts: [] };
  hub.deliveries.push(delivery);

  const delay = hub.delayOf(delivery);
  if (delay > 0) {
    const due = sleep(delay, undefined, { signal: hub.closing.signal });
    inBackground(
      hub,
      due.then(() => attemptDelivery(hub, delivery)),
    );
  } else if (hub.app.webhookUrl) {
    hub.outbox = hub.outbox.then(() => attemptDelivery(hub, delivery));
    inBackground(hub, hub.outbox);
  }
  return delivery;
}

export function emit(repo, event, by, fields) {
  const { hub, installationId } = repo;
  const repository = repositoryShape(repo);

  enqueueDelivery(hub, event, {
    ...fields,
    repository,
    organization: repository.owner,
    sender: userShape(hub, by ?? "ghost"),
    installation: { id: installationId, node_id: `II_${installationId}` },
  });
}
