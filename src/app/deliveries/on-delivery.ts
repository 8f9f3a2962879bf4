import { messageOf } from "../../domain/errors.js";
import { markHandled, readDelivery } from "../../store/queries/deliveries.js";
import type { ActiveJob } from "../../store/queue/jobs.js";
import type { Dispatch } from "../dispatch/context.js";
import { onCiLook } from "../flows/ci/look.js";
import { onCiHint, onPullLabelled } from "../flows/ci/trigger.js";
import { onIssueLabelled } from "../flows/issue/trigger.js";
import { onNewHead, onRerequest, onVerifyAgain } from "../flows/verify/trigger.js";
import { ciHintSchema } from "../intake/ci-triggers.js";
import { installedSchema } from "../intake/installed.js";
import { type Trigger, triggerSchema } from "../intake/trigger.js";
import { throwUnlessRefused } from "../shared/outage.js";
import type { Services } from "../shared/services.js";
import { onClosed } from "./on-closed.js";
import { onCommand } from "./on-command.js";
import { onInstalled } from "./on-installed.js";
import { onLabelRemoved } from "./on-label-removed.js";
import { onPullPushed } from "./on-pull-pushed.js";
import { onRemark } from "./on-remark.js";
import { onOperatorOrder } from "./operator.js";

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
      else if (trigger.type === "ci_hint") {
        await onCiHint(context, trigger);
        await onRerequest(context, trigger);
      } else await route({ ...context, trigger });
    } else {
      log.warn("Ignored: the repository's owner is not in FORGE_ALLOWED_OWNERS");
    }
  } catch (error) {
    await throwUnlessRefused(job, error);
    log.error(`The delivery was dropped. ${messageOf(error)}`);
  }

  await markHandled(store.db, delivery.id);
}

async function serves(
  { settings, github }: Services,
  { repository }: Pick<Trigger, "repository">,
): Promise<boolean> {
  const account = repository.name.split("/")[0]?.toLowerCase() ?? "";
  if (settings.allowedOwners) return settings.allowedOwners.includes(account);

  const { owner, internal } = await github.describe();
  return internal || owner?.toLowerCase() === account;
}

async function route(dispatch: Dispatch): Promise<void> {
  const { trigger } = dispatch;

  switch (trigger.type) {
    case "issue_labelled":
      return onIssueLabelled({ ...dispatch, trigger });
    case "command":
      return onCommand({ ...dispatch, trigger });
    case "remark":
      return onRemark({ ...dispatch, trigger });
    case "pull_labelled":
      return onPullLabelled({ ...dispatch, trigger });
    case "ci_look":
      return onCiLook({ ...dispatch, trigger });
    case "label_removed":
      return onLabelRemoved({ ...dispatch, trigger });
    case "operator":
      return onOperatorOrder({ ...dispatch, trigger });
    case "pull_opened":
      return onNewHead(dispatch);
    case "verify_again":
      return onVerifyAgain({ ...dispatch, trigger });
    case "pull_pushed":
      return onPullPushed({ ...dispatch, trigger });
    case "closed":
      return onClosed({ ...dispatch, trigger });
  }
}
