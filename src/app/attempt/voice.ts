import { FLOWS } from "../../domain/flow.js";
import type { RepositoryClient } from "../../github/app.js";
import { commentOnce, showComment } from "../../github/comments.js";
import type { Db } from "../../store/database/db.js";
import { type Run, setStatusComment } from "../../store/queries/runs.js";
import { latestVerification } from "../../store/queries/verifications.js";
import { paragraphs } from "../../text/words.js";
import { FOOTER } from "../report/status.js";
import { commentKey } from "../shared/enqueue.js";
import { requestOf } from "../shared/request.js";
import type { Services } from "../shared/services.js";

/** How a run speaks on its issue or pull request. Both are safe to repeat after a crash. */
export interface Voice {
  /** Edits the run's one status comment. A question has none. */
  show(text: string): Promise<void>;
  /** Posts a new comment, once for each purpose. */
  notify(purpose: string, text: string): Promise<void>;
}

export function voiceOf({ store, settings }: Services, client: RepositoryClient, run: Run): Voice {
  const signed = (text: string): string => signedBy(run, settings, text);
  if (run.kind === "verify") return verificationVoice(store.db, client, run, signed);

  const { deliveryId } = requestOf(run);
  const place = { number: run.subject, key: commentKey("status", deliveryId) };
  let knownId = run.statusCommentId;

  return {
    async show(text) {
      if (FLOWS[run.kind].isAside) return;

      const id = await showComment(client, { ...place, knownId }, signed(text));

      if (id !== knownId) await setStatusComment(store.db, run.id, id);
      knownId = id;
    },

    async notify(purpose, text) {
      await commentOnce(client, run.subject, commentKey(purpose, deliveryId), text);
    },
  };
}

/** With a footer that has the run's id. */
export function signedBy({ id }: Run, { publicUrl }: Services["settings"], text: string): string {
  const name = publicUrl ? `[${id}](${publicUrl}/runs/${id})` : id;
  return paragraphs(text, `${FOOTER}${name}</sub>`);
}

/** A pull request's verifications share one comment, in which only the newest has a say. */
function verificationVoice(
  db: Db,
  client: RepositoryClient,
  { id, repositoryId, subject, statusCommentId }: Run,
  signed: (text: string) => string,
): Voice {
  return {
    async show(text) {
      if ((await latestVerification(db, repositoryId, subject))?.id !== id) return;

      const commentId = await showVerification(client, subject, signed(text), statusCommentId);
      await setStatusComment(db, id, commentId);
    },

    // Whatever a run would announce, it also shows.
    async notify() {},
  };
}

/** Returns the comment's id. */
export function showVerification(
  client: RepositoryClient,
  number: number,
  text: string,
  knownId?: string | null,
): Promise<string> {
  return showComment(client, { number, key: commentKey("verify", String(number)), knownId }, text);
}
