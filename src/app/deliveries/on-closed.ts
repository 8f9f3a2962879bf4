import { getItem } from "../../github/issues.js";
import { isKnownPull } from "../../store/queries/pull-requests.js";
import { requestStop } from "../../store/queries/runs.js";
import { tallyClosedPull } from "../../store/queries/tallies.js";
import type { Dispatch } from "../dispatch/context.js";
import { stopIfUnwanted } from "../dispatch/stop-run.js";
import { lastVerification } from "../flows/verify/trigger.js";
import type { Trigger } from "../intake/trigger.js";
import { noteClose } from "../memory/after-close.js";

export async function onClosed(dispatch: Dispatch<Trigger & { type: "closed" }>): Promise<void> {
  const { store, client, trigger, receivedAt: closedAt } = dispatch;
  const { repository, number, pull, merged } = trigger;

  // It may have been reopened since. A merge is for good.
  if (pull && !merged) {
    const item = await getItem(client, number);
    if (item?.open || item?.merged) return;
  }
  await noteClose(dispatch);

  if (pull && (await isKnownPull(store.db, repository.id, number))) {
    await tallyClosedPull(store.db, { repositoryId: repository.id, number, merged, closedAt });
  }

  const verification = await lastVerification(dispatch);
  const why = `Stopped, because the pull request was ${merged ? "merged" : "closed"}.`;
  if (verification) await requestStop(store.db, verification.id, why);
  await stopIfUnwanted(dispatch);
}
