// Git's transfers fail now and then as the API's calls do, and all of them are safe to repeat.
import { setTimeout as sleep } from "node:timers/promises";
import type { RepositoryClient } from "../github/app.js";
import { RemoteError } from "../workspace/remote.js";
import type { History, PushResult, Remote } from "../workspace/workspace.js";

const RETRY_WAITS_MS = [500, 2000];

/** Reads from the repository. Each try has a token of its own. */
export async function readRemote<Value>(
  client: RepositoryClient,
  read: (remote: Remote) => Promise<Value>,
): Promise<Value> {
  for (const wait of RETRY_WAITS_MS) {
    try {
      return await read(await client.remote("read"));
    } catch (error) {
      if (!(error instanceof RemoteError)) throw error;
      await sleep(wait);
    }
  }
  return read(await client.remote("read"));
}

/** `denied` is tried again too: it is also what a token that has just expired gets. */
export async function pushToRemote(
  client: RepositoryClient,
  history: Pick<History, "push">,
  commit: string,
  branch: string,
): Promise<PushResult> {
  for (let tries = 0; ; tries++) {
    const result = await history.push(await client.remote("write"), commit, branch);
    const mayPass = !result.ok && (result.reason === "unreachable" || result.reason === "denied");

    const wait = RETRY_WAITS_MS[tries];
    if (!mayPass || wait === undefined) return result;
    await sleep(wait);
  }
}
