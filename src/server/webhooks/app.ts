import type { Logger } from "pino";
import type { Probot } from "probot";
import { mayConcernForge } from "../../app/deliveries/on-remark.js";
import type { CiHint } from "../../app/intake/ci-triggers.js";
import { type Installed, installedIn } from "../../app/intake/installed.js";
import type { Trigger } from "../../app/intake/trigger.js";
import { noteInstallation } from "../../app/memory/installations.js";
import { acceptTrigger } from "../../app/shared/enqueue.js";
import type { Store } from "../../store/open.js";
import { CI_EVENTS, type CiEvent, hintOf } from "./ci-triggers.js";
import { TRIGGER_EVENTS, type TriggerEvent, triggerOf } from "./triggers.js";

/** GitHub waits ten seconds and never resends, so a handler stores, enqueues and returns. */
export function registerHandlers(probot: Probot, store: Store, log: Logger): void {
  probot.webhooks.on([...TRIGGER_EVENTS], (event: TriggerEvent) => accept(event, triggerOf(event)));
  probot.webhooks.on([...CI_EVENTS], (event: CiEvent) => accept(event, hintOf(event)));
  probot.webhooks.on(["installation", "installation_repositories"], ({ payload }) =>
    noteInstallation(store.db, payload).catch((error: unknown) => {
      log.error({ err: error }, "A change of installation could not be stored");
      throw Object.assign(new Error("The delivery could not be stored."), { status: 503 });
    }),
  );
  probot.webhooks.on(["installation.created", "installation_repositories.added"], async (event) => {
    for (const trigger of installedIn(event.payload)) {
      await accept({ id: `${event.id}/${trigger.repository.id}`, name: event.name }, trigger);
    }
  });

  async function accept(
    event: { id: string; name: string },
    trigger: Trigger | CiHint | Installed | undefined,
  ): Promise<void> {
    if (!trigger) return;

    try {
      if (trigger.type === "remark" && !(await mayConcernForge(store.db, trigger))) return;

      const delivery = { id: event.id, event: event.name, trigger };
      await store.transaction((tx) => acceptTrigger(store, tx, delivery));
    } catch (error) {
      log.error({ err: error, delivery: event.id }, "A delivery could not be stored");

      // Probot puts the message into its response.
      throw Object.assign(new Error("The delivery could not be stored."), { status: 503 });
    }
  }
}
