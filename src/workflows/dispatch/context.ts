import { parseRepositoryConfig, type RepositoryConfig } from "../../config/repository.js";
import type { RepositoryClient } from "../../github/app.js";
import { commentOnce } from "../../github/comments.js";
import { canWrite, readConfigFile } from "../../github/repository.js";
import type { Trigger } from "../../intake/trigger.js";
import { configProblems, NO_WRITE_ACCESS, PAUSED } from "../../report/replies.js";
import { recordRefusal } from "../../store/refusals.js";
import { commentKey } from "../jobs.js";
import type { Services } from "../services.js";

/** One delivery, while it is being dispatched. */
export interface Dispatch<Kind extends Trigger = Trigger> extends Services {
  client: RepositoryClient;
  deliveryId: string;
  receivedAt: Date;
  trigger: Kind;
}

/** Answers the sender, once for each `cause`. */
export async function reply(
  { client, trigger, deliveryId }: Dispatch,
  text: string,
  cause = deliveryId,
): Promise<void> {
  await commentOnce(
    client,
    trigger.number,
    commentKey("reply", cause),
    `@${trigger.sender} ${text}`,
  );
}

/** Anyone else is told once per repository, so that nobody can make Forge post again and again. */
export async function senderMayAct(dispatch: Dispatch, { silent = false } = {}): Promise<boolean> {
  const { client, store, trigger } = dispatch;
  if (await canWrite(client, trigger.sender)) return true;

  dispatch.log.info({ sender: trigger.sender }, "Ignored: the sender has no write access");
  if (!silent && (await recordRefusal(store.db, trigger.repository.id, trigger.sender))) {
    await reply(dispatch, NO_WRITE_ACCESS);
  }
  return false;
}

export type LoadedConfig =
  | { ok: true; label: string; config: RepositoryConfig }
  /** `why` is the reply for a person who asks for work. */
  | { ok: false; label: string; why: string };

export async function loadConfig(client: RepositoryClient): Promise<LoadedConfig> {
  const file = await readConfigFile(client);
  const parsed = parseRepositoryConfig(file?.text);

  if (!parsed.ok) {
    return {
      ok: false,
      label: parsed.label,
      why: configProblems(file?.path ?? "", parsed.problems),
    };
  }
  const { config } = parsed;
  return config.enabled
    ? { ok: true, label: config.label, config }
    : { ok: false, label: config.label, why: PAUSED };
}

/** GitHub's labels ignore case. */
export function sameLabel(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
