import { FLOWS } from "../../domain/flow.js";
import type { RepositoryClient } from "../../github/app.js";
import { addToComment, commentOnce } from "../../github/comments.js";
import type { Run } from "../../store/queries/runs.js";
import { FOOTER } from "../report/status.js";

/** News of lessons joins the comment of the round that it comes from, where there is one. */
export async function tellOfLessons(
  client: RepositoryClient,
  { number, run }: { number: number; run: Run | undefined },
  key: string,
  text: string,
): Promise<void> {
  // A run that was taken up again would write over it.
  const id = run?.state === "finished" && FLOWS[run.kind].hasOneComment && run.statusCommentId;

  const isAdded = id && (await addToComment(client, { number, id, footer: FOOTER }, key, text));
  if (!isAdded) await commentOnce(client, number, key, text);
}
