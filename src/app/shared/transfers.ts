// Git's transfers fail now and then as the API's calls do, and all of them are safe to repeat.
import { setTimeout as sleep } from "node:timers/promises";
import type { RepositoryClient } from "../../github/app.js";
import { NEW_TOKEN_WAITS_MS } from "../../github/tokens.js";
import { RemoteError } from "../../workspace/remote.js";
import type { Remote } from "../../workspace/workspace.js";

const RETRY_WAITS_MS = [500, 2000];

/** How long to wait before the next try, if there is to be one. A young token gets time to spread. */
export function waitAfterTry(tries: number, youngTokenDenied: boolean): number | undefined {
  return (youngTokenDenied ? NEW_TOKEN_WAITS_MS : RETRY_WAITS_MS)[tries];
}

export async function readRemote<Value>(
  client: RepositoryClient,
  read: (remote: Remote) => Promise<Value>,
): Promise<Value> {
  for (let tries = 0; ; tries++) {
    const remote = await client.remote("read", tries > 0);

    try {
      return await read(remote);
    } catch (error) {
      if (!(error instanceof RemoteError)) throw error;

      const wait = waitAfterTry(tries, error.denied && remote.young);
      if (wait === undefined) throw error;
      await sleep(wait);
    }
  }
}
