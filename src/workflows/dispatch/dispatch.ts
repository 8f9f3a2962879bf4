import { GitHubError } from "../../github/transport.js";
import { ciHintSchema } from "../../intake/ci/triggers.js";
import { installedSchema } from "../../intake/installed.js";
import { type Trigger, triggerSchema } from "../../intake/trigger.js";
import { markHandled, readDelivery } from "../../store/deliveries.js";
import type { ActiveJob } from "../../store/jobs.js";
import { onCiLook } from "../ci/look.js";
import { forgetLabel, onCiHint, onPullLabelled } from "../ci/requests.js";
import { markOutOfDate } from "../proof/out-of-date.js";
import type { Services } from "../services.js";
import { onCommand } from "./commands.js";
import type { Dispatch } from "./context.js";
import { onInstalled } from "./installed.js";
import { onIssueLabelled } from "./issue.js";
import { onOperatorOrder } from "./operator.js";
import { onClosed, onLabelRemoved } from "./stop.js";

/** Decides what one stored delivery leads to. It is short, and never waits behind a run. */
export async function dispatchDelivery(
  services: Services,
  job: ActiveJob<"dispatch">,
): Promise<void> {
  const { store, github } = services;
  const delivery = await readDelivery(store.db, job.deliveryId);
  if (!delivery || delivery.handledAt) return;

  const trigger = triggerSchema.or(ciHintSchema).or(installedSchema).parse(delivery.trigger);
  const log = services.log.child({ delivery: delivery.id, repository: trigger.repository.name });

  try {
    if (await serves(services, trigger)) {
      const client = await github.open(trigger.repository);
      const { id: deliveryId, receivedAt } = delivery;
      const context = { ...services, log, client, deliveryId, receivedAt };

      if (trigger.type === "installed") await onInstalled(client, log);
      else if (trigger.type === "ci_hint") await onCiHint(context, trigger);
      else await route({ ...context, trigger });
    } else {
      log.warn("Ignored: the repository's owner is not in FORGE_ALLOWED_OWNERS");
    }
  } catch (error) {
    // The queue tries again, unless GitHub's answer is final.
    if (!(error instanceof GitHubError) || error.transient) throw error;
    log.error(`The delivery was dropped. ${error.message}`);
  }

  await markHandled(store.db, delivery.id);
}

async function serves(
  { settings, github }: Services,
  { repository }: Pick<Trigger, "repository">,
): Promise<boolean> {
  const allowed = settings.allowedOwners ?? [(await github.describe()).owner?.toLowerCase()];
  return allowed.includes(repository.name.split("/")[0]?.toLowerCase());
}

async function route(dispatch: Dispatch): Promise<void> {
  const { trigger } = dispatch;

  switch (trigger.type) {
    case "issue_labelled":
      return onIssueLabelled({ ...dispatch, trigger });
    case "command":
      return onCommand({ ...dispatch, trigger });
    case "pull_labelled":
      return onPullLabelled({ ...dispatch, trigger });
    case "ci_look":
      return onCiLook({ ...dispatch, trigger });
    case "label_removed":
      await forgetLabel({ ...dispatch, trigger });
      return onLabelRemoved({ ...dispatch, trigger });
    case "operator":
      return onOperatorOrder({ ...dispatch, trigger });
    case "pull_pushed":
      return markOutOfDate(dispatch);
    case "closed":
      return onClosed({ ...dispatch, trigger });
  }
}
