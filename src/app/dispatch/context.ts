import { DEFAULT_LABEL, type RepositoryConfig } from "../../config/repository.js";
import { UserError } from "../../domain/errors.js";
import { isBotLogin } from "../../domain/review.js";
import type { RepositoryClient } from "../../github/app.js";
import { commentOnce } from "../../github/comments.js";
import { readConfigFile } from "../../github/repository.js";
import { parseRepositoryConfig } from "../../project/config.js";
import type { Trigger } from "../intake/trigger.js";
import { configProblems, PAUSED } from "../report/replies.js";
import { commentKey } from "../shared/enqueue.js";
import type { Services } from "../shared/services.js";

/** One delivery, while it is being dispatched. */
export interface Dispatch<Kind extends Trigger = Trigger> extends Services {
  client: RepositoryClient;
  deliveryId: string;
  receivedAt: Date;
  trigger: Kind;
}

/** Answers the sender, once for each `cause`. A bot could take a mention for a command. */
export async function reply(
  dispatch: Dispatch,
  text: string,
  cause = causeOf(dispatch, text),
): Promise<void> {
  const { client, trigger } = dispatch;

  await commentOnce(
    client,
    trigger.number,
    commentKey("reply", cause),
    isBotLogin(trigger.sender) ? text : `@${trigger.sender} ${text}`,
  );
}

/** An auto-responder can have a person's account, so plain words get each answer once a day. */
function causeOf({ trigger, deliveryId, receivedAt }: Dispatch, text: string): string {
  const isPlain =
    trigger.type === "command" && "text" in trigger.command && trigger.command.impliedBy;
  return isPlain
    ? `${trigger.sender} ${receivedAt.toISOString().slice(0, 10)} ${text}`
    : deliveryId;
}

export type LoadedConfig =
  | { ok: true; label: string; config: RepositoryConfig }
  /** `why` is the reply for a person who asks for work. */
  | { ok: false; label: string; why: string };

export async function loadConfig(client: RepositoryClient): Promise<LoadedConfig> {
  const file = await readConfigFile(client).catch((error: unknown) => {
    if (error instanceof UserError) return error;
    throw error;
  });
  if (file instanceof UserError) return { ok: false, label: DEFAULT_LABEL, why: file.message };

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
