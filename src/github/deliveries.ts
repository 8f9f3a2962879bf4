import type { GitHubApp } from "./app.js";
import { unless } from "./transport.js";

export interface FailedDelivery {
  guid: string;
  /** Of its latest attempt. */
  attemptId: string;
  resends: number;
  firstAt: Date;
  lastAt: Date;
}

export interface FailedDeliveries {
  /** In the order in which they were first sent. */
  failed: FailedDelivery[];
  attemptIds: string[];
  /** When GitHub made the newest attempt of all, by its own clock. */
  newest: Date | undefined;
}

/** Deliveries first sent since then, with no success. GitHub's own filter misses timeouts. */
export async function findFailedDeliveries(
  { octokit }: GitHubApp,
  since: Date,
): Promise<FailedDeliveries> {
  const isRecent = (it: { delivered_at: string }): boolean => new Date(it.delivered_at) >= since;

  const newestFirst = await octokit.paginate(
    octokit.rest.apps.listWebhookDeliveries,
    { per_page: 100 },
    ({ data }, done) => {
      if (!data.every(isRecent)) done();

      return data.filter(isRecent).map(({ id, guid, status_code, delivered_at, redelivery }) => ({
        id: String(id),
        guid,
        redelivery,
        arrived: status_code >= 200 && status_code < 300,
        at: new Date(delivered_at),
      }));
    },
  );

  const failed = new Map<string, FailedDelivery>();

  for (const { id: attemptId, guid, redelivery, at } of newestFirst.toReversed()) {
    const known = failed.get(guid);

    if (known) failed.set(guid, { ...known, attemptId, resends: known.resends + 1, lastAt: at });
    else if (!redelivery)
      failed.set(guid, { guid, attemptId, resends: 0, firstAt: at, lastAt: at });
  }
  for (const { guid, arrived } of newestFirst) if (arrived) failed.delete(guid);

  const inOrder = [...failed.values()];
  return {
    failed: inOrder,
    attemptIds: inOrder.map((it) => it.attemptId),
    newest: newestFirst[0]?.at,
  };
}

/** False for a delivery that is too old for GitHub to send again. */
export async function resendDelivery({ octokit }: GitHubApp, attemptId: string): Promise<boolean> {
  // In the path, because the typed call takes a number and these ids exceed 2^53.
  const call = octokit.request(`POST /app/hook/deliveries/${attemptId}/attempts`);
  return (await unless([400, 404, 422], call)) !== undefined;
}
