// Who may give Forge orders: people with write access, and the bots in `allowed_bots`.
import { isBotLogin } from "../../domain/review.js";
import { listComments } from "../../github/comments.js";
import { canWrite } from "../../github/repository.js";
import { recordRefusal } from "../../store/queries/refusals.js";
import { code } from "../report/inert.js";
import { NO_WRITE_ACCESS } from "../report/replies.js";
import { type Dispatch, loadConfig, reply } from "./context.js";

/** A bot may answer whatever Forge posts. After this many comments with no person's, it is not heard. */
const MOST_COMMENTS_FOR_BOTS = 6;

/** Anyone else is told once per repository, so that nobody can make Forge post again and again. */
export async function senderMayAct(dispatch: Dispatch, { silent = false } = {}): Promise<boolean> {
  const { client, trigger } = dispatch;
  if (isBotLogin(trigger.sender)) return botMayAct(dispatch);
  if (await canWrite(client, trigger.sender)) return true;

  dispatch.log.info({ sender: trigger.sender }, "Ignored: the sender has no write access");
  if (!silent) await refuseOnce(dispatch, NO_WRITE_ACCESS);
  return false;
}

async function botMayAct(dispatch: Dispatch): Promise<boolean> {
  const { client, trigger, log } = dispatch;
  const { sender } = trigger;
  if (sender === `${client.app.slug}[bot]`) return false;

  // Bots quote other people's text, commands included, so only a label gets an answer.
  const loaded = await loadConfig(client);
  if (!loaded.ok || !isListed(sender, loaded.config.allowed_bots)) {
    log.info({ sender }, "Ignored: the bot is not in allowed_bots");
    if (trigger.type === "command") return false;

    await (loaded.ok
      ? refuseOnce(dispatch, notAllowed(sender))
      : reply(dispatch, loaded.why, loaded.why));
    return false;
  }

  const comments = await listComments(client, trigger.number);
  const unwatched = comments.slice(comments.findLastIndex(({ bot }) => !bot) + 1);
  if (unwatched.filter(({ own }) => own).length < MOST_COMMENTS_FOR_BOTS) return true;

  const text =
    "Only bots have spoken here for a while, so Forge ignores them until a person comments.";
  await reply(dispatch, text, `bots/${unwatched[0]?.id}`);
  return false;
}

/** The sender is known to be a bot, so the list may leave the `[bot]` out. */
function isListed(sender: string, allowed: readonly string[]): boolean {
  const bare = (login: string): string => login.toLowerCase().replace(/^@|\[bot\]$/g, "");
  return allowed.some((login) => bare(login) === bare(sender));
}

function notAllowed(bot: string): string {
  return (
    `Forge did not start, because the label came from a bot. To have its labels count, add ` +
    `${code(`allowed_bots: ["${bot}"]`)} to \`.github/forge.yml\`.`
  );
}

async function refuseOnce(dispatch: Dispatch, text: string): Promise<void> {
  const { store, trigger } = dispatch;
  if (await recordRefusal(store.db, trigger.repository.id, trigger.sender))
    await reply(dispatch, text);
}
