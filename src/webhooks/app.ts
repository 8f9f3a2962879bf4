import type { Logger } from "pino";
import type { Probot } from "probot";
import type { Store } from "../store/open.js";
import { acceptTrigger } from "../workflows/jobs.js";
import { TRIGGER_EVENTS, type TriggerEvent, triggerOf } from "./triggers.js";

/** GitHub waits ten seconds and never resends, so a handler stores, enqueues and returns. */
export function registerHandlers(probot: Probot, store: Store, log: Logger): void {
  probot.webhooks.on([...TRIGGER_EVENTS], async (event: TriggerEvent) => {
    const trigger = triggerOf(event);
    if (!trigger) return;

    try {
      const delivery = { id: event.id, event: event.name, trigger };
      await store.transaction((tx) => acceptTrigger(store, tx, delivery));
    } catch (error) {
      log.error({ err: error, delivery: event.id }, "A delivery could not be stored");

      // Probot puts the message into its response.
      throw Object.assign(new Error("The delivery could not be stored."), { status: 503 });
    }
  });
}
