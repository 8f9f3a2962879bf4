// A writer's request for changes on Forge's own pull request needs no command.
import { getPull } from "../../../github/pulls.js";
import { findPullRequest } from "../../../store/queries/pull-requests.js";
import { type Dispatch, loadConfig } from "../../dispatch/context.js";
import type { CommandTrigger, RemarkTrigger } from "../../intake/trigger.js";
import { PAUSED } from "../../report/replies.js";
import { whyNoPush } from "../shared/may-push.js";
import { askForRevision } from "./trigger.js";

type Said = Dispatch<CommandTrigger | RemarkTrigger>;

export async function asksChangesOfForge({ store, trigger }: Said): Promise<boolean> {
  if (trigger.verdict !== "changes_requested") return false;
  return !!(await findPullRequest(store.db, trigger.repository.id, trigger.number));
}

/** Nobody gave the command, so none is refused. */
export async function reviseUnasked(dispatch: Said): Promise<void> {
  const pull = await getPull(dispatch.client, dispatch.trigger.number);
  if (whyNoPush(dispatch, pull)) return;

  const loaded = await loadConfig(dispatch.client);
  if (!loaded.ok && loaded.why === PAUSED) return;

  const command = { name: "revise", text: "", impliedBy: "review" } as const;
  const trigger = { ...dispatch.trigger, type: "command", command } as const;
  await askForRevision({ ...dispatch, trigger }, pull, "");
}
