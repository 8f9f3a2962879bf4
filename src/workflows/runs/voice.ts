import { paragraphs } from "../../core/words.js";
import type { RepositoryClient } from "../../github/app.js";
import { commentOnce, showComment } from "../../github/comments.js";
import { type Run, setStatusComment } from "../../store/runs.js";
import { commentKey } from "../jobs.js";
import { requestOf } from "../request.js";
import type { Services } from "../services.js";

/** How a run speaks on its issue or pull request. Both are safe to repeat after a crash. */
export interface Voice {
  /** Edits the run's one status comment. */
  show(text: string): Promise<void>;
  /** Posts a new comment, once for each purpose. */
  notify(purpose: string, text: string): Promise<void>;
}

export function voiceOf({ store, settings }: Services, client: RepositoryClient, run: Run): Voice {
  const name = settings.publicUrl ? `[${run.id}](${settings.publicUrl}/runs/${run.id})` : run.id;
  const { deliveryId } = requestOf(run);
  const place = { number: run.subject, key: commentKey("status", deliveryId) };
  let knownId = run.statusCommentId;

  return {
    async show(text) {
      const body = paragraphs(text, `<sub>Run ${name}</sub>`);
      const id = await showComment(client, { ...place, knownId }, body);

      if (id !== knownId) await setStatusComment(store.db, run.id, id);
      knownId = id;
    },

    async notify(purpose, text) {
      await commentOnce(client, run.subject, commentKey(purpose, deliveryId), text);
    },
  };
}
