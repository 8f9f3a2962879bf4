// Whose code may be verified, and how often.
import type { RepositoryClient } from "../../../github/app.js";
import type { PullRequest } from "../../../github/pulls.js";
import { canWrite, hasSubmodules } from "../../../github/repository.js";
import type { Db } from "../../../store/database/db.js";
import type { NewRun } from "../../../store/queries/runs.js";
import { verificationsToday } from "../../../store/queries/verifications.js";
import { count } from "../../../text/words.js";
import { requestOf, type Verified } from "../../shared/request.js";
import type { Services } from "../../shared/services.js";

/** Others than its author can push to a fork, so there the pusher counts too. */
export async function isOutsiders(
  client: RepositoryClient,
  { author, fromFork }: PullRequest,
  pusher: string,
): Promise<boolean> {
  if (!author || !(await canWrite(client, author))) return true;
  return fromFork && pusher !== author && !(await canWrite(client, pusher));
}

export function whyNotHere(
  { workspaces }: Pick<Services, "workspaces">,
  { fork, limited }: Verified,
): string | undefined {
  if (workspaces.confined || !(fork || limited)) return undefined;

  return (
    `Forge runs ${fork ? "a fork's code" : "an outsider's code unasked"} only in its sandbox, ` +
    "and this server has none (`FORGE_SANDBOX=none`). The operator can turn it on."
  );
}

/**
 * A fork's tests could print a private submodule. So they get no token for another repository, nor
 * the mirror and caches that such a token has filled.
 */
export async function reachOf(
  client: RepositoryClient,
  verifies: Verified | undefined,
): Promise<{ client: RepositoryClient; repositoryKey: string }> {
  const { id } = client.repository;
  if (!verifies?.fork) return { client, repositoryKey: id };

  const remote: RepositoryClient["remote"] = async (...args) => ({
    ...(await client.remote(...args)),
    tokenFor: undefined,
  });
  const repositoryKey = (await hasSubmodules(client)) ? `${id}-forks` : id;
  return { client: { ...client, remote }, repositoryKey };
}

/** Belongs in the transaction that creates the run. */
export async function whyNotToday(
  tx: Db,
  { verificationsPerAuthor: most }: Services["settings"],
  run: Pick<NewRun, "installationId" | "requester">,
): Promise<string | undefined> {
  const today = await verificationsToday(tx, run);
  if (today.filter((it) => requestOf(it).verifies?.limited).length < most) return undefined;

  return (
    `Forge's daily limit for this author is ${count(most, "verification")} that nobody asked for ` +
    "(`FORGE_VERIFICATIONS_PER_AUTHOR`). It renews at 00:00 UTC. A maintainer can comment " +
    "`/forge verify` at any time."
  );
}
