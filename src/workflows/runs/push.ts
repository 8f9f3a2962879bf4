import { RemoteError } from "../../workspace/remote.js";
import type { PushResult } from "../../workspace/workspace.js";
import { publishCheckRun } from "../proof/publish-check.js";
import type { Started } from "./attempt.js";

/** Pushes with a token made just now, and logs it. An outage is thrown, so that the queue retries. */
export async function pushWork(
  started: Started,
  commit: string,
  branch: string,
): Promise<PushResult> {
  const { workspace, client, recorder } = started;

  if (recorder.state.pushed?.commit !== commit) {
    const result = await workspace.history.push(await client.remote("write"), commit, branch);
    if (!result.ok && result.reason === "unreachable") throw new RemoteError(result.detail);
    if (!result.ok) return result;

    await recorder.record({ type: "pushed", commit, branch });
  }

  await publishCheckRun(started, commit);
  return { ok: true };
}
