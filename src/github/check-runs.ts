import type { RepositoryClient } from "./app.js";
import { AT_MOST_ONCE, findOrCreate } from "./transport.js";

export const CHECK_RUN_NAME = "Forge";

/** Tells Forge's check run from a CI job that has the same name. */
const EXTERNAL_ID = "forge:report";

export interface FinishedCheck {
  conclusion: "success" | "neutral" | "failure";
  title: string;
  summary: string;
}

/** Creates Forge's check run on the commit, unless it has one. */
export async function createCheckRunOnce(
  { octokit, at, redact }: RepositoryClient,
  commit: string,
  { conclusion, title, summary }: FinishedCheck,
): Promise<void> {
  async function find(): Promise<object | undefined> {
    const query = { ...at, ref: commit, check_name: CHECK_RUN_NAME };
    const checks = await octokit.paginate(octokit.rest.checks.listForRef, query);
    return checks.find(({ external_id }) => external_id === EXTERNAL_ID);
  }

  await findOrCreate(find, () =>
    octokit.rest.checks.create({
      ...at,
      name: CHECK_RUN_NAME,
      head_sha: commit,
      external_id: EXTERNAL_ID,
      status: "completed",
      conclusion,
      output: { title: redact(title), summary: redact(summary) },
      request: AT_MOST_ONCE,
    }),
  );
}
