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

interface StoredCheck {
  id: number;
  conclusion: string | null;
  output: { title: string | null };
}

/** Gives the commit Forge's check run. One that it has with another conclusion or title is rewritten. */
export async function setCheckRun(
  { octokit, at, redact }: RepositoryClient,
  commit: string,
  { conclusion, title, summary }: FinishedCheck,
): Promise<void> {
  const output = { title: redact(title), summary: redact(summary) };

  async function find(): Promise<StoredCheck | undefined> {
    const query = { ...at, ref: commit, check_name: CHECK_RUN_NAME };
    const checks = await octokit.paginate(octokit.rest.checks.listForRef, query);
    return checks.find(({ external_id }) => external_id === EXTERNAL_ID);
  }

  const check = await findOrCreate(find, async () => {
    const { data } = await octokit.rest.checks.create({
      ...at,
      name: CHECK_RUN_NAME,
      head_sha: commit,
      external_id: EXTERNAL_ID,
      status: "completed",
      conclusion,
      output,
      request: AT_MOST_ONCE,
    });
    return data;
  });

  if (check.conclusion !== conclusion || check.output.title !== output.title) {
    await octokit.rest.checks.update({ ...at, check_run_id: check.id, conclusion, output });
  }
}
