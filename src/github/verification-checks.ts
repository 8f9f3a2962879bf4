// A verification's check run. Its external id says which pull request and which run it is of.
import type { RepositoryClient } from "./app.js";
import { CHECK_RUN_NAME, type FinishedCheck, RUN_CHECK, setCheckRun } from "./check-runs.js";

const EXTERNAL_ID = /^forge:verify:(\d+):/;

/** Beside a run's own check it has another name: that one knows the criteria, and must not be hidden. */
export async function setVerificationCheck(
  client: RepositoryClient,
  { commit, number, runId }: { commit: string; number: number; runId: string },
  check: FinishedCheck,
): Promise<void> {
  const isTaken = (await ownCheckIds(client, commit)).includes(RUN_CHECK.externalId);
  const name = isTaken ? `${CHECK_RUN_NAME} verify` : CHECK_RUN_NAME;

  await setCheckRun(client, commit, check, { name, externalId: `forge:verify:${number}:${runId}` });
}

/** GitHub's own list on a check run leaves out pull requests from forks. */
export async function pullsVerifiedAt(client: RepositoryClient, commit: string): Promise<number[]> {
  const ids = await ownCheckIds(client, commit);
  return [...new Set(ids.flatMap((id) => EXTERNAL_ID.exec(id)?.[1] ?? []))].map(Number);
}

async function ownCheckIds({ octokit, at, app }: RepositoryClient, ref: string): Promise<string[]> {
  const checks = await octokit.paginate(octokit.rest.checks.listForRef, { ...at, ref });
  return checks.flatMap((check) => (check.app?.slug === app.slug && check.external_id) || []);
}
