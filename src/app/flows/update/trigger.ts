import { getPull } from "../../../github/pulls.js";
import { liveRunOnBranch } from "../../../store/queries/runs.js";
import { withoutInvisible } from "../../../text/invisible.js";
import { type Dispatch, loadConfig, reply } from "../../dispatch/context.js";
import { queueRun, sendToRun } from "../../dispatch/queue-run.js";
import type { CommandTrigger } from "../../intake/trigger.js";
import { background } from "../shared/background.js";
import { mayPush } from "../shared/may-push.js";

const AFTER_THIS_RUN = "Another run is live on this branch. The update starts when it has ended.";

export async function askForUpdate(dispatch: Dispatch<CommandTrigger>): Promise<void> {
  const { store, client, trigger } = dispatch;

  const pull = await getPull(client, trigger.number);
  if (!(await mayPush(dispatch, pull))) return;

  const loaded = await loadConfig(client);
  if (!loaded.ok) return reply(dispatch, loaded.why);

  const live = await liveRunOnBranch(store.db, trigger.repository.id, pull.head);
  if (live) {
    await reply(dispatch, AFTER_THIS_RUN);
    const later = { kind: "instruction", text: "", deferred: true } as const;
    if (await sendToRun(dispatch, live.id, later)) return;
  }

  const title = withoutInvisible(pull.title);
  const known = await background(dispatch, pull);
  await queueRun(dispatch, {
    kind: "update",
    branch: pull.head,
    subject: pull.number,
    base: pull.base,
    config: loaded.config,
    covered: [],
    task: {
      kind: "revise",
      goal: `Complete the merge of the base branch, keeping what both sides meant, in pull request ${pull.number}: ${title}`,
      title,
      context: known.background,
      criteria: known.inherited,
      feedback: [],
    },
  });
}
