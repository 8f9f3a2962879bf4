import type { GitHubApp } from "./app.js";
import { unless } from "./transport.js";

export interface FailedDeliveries {
  /** The id of each one's latest attempt, in the order in which they were first sent. */
  attemptIds: string[];
  /** When GitHub made the newest attempt of all, by its own clock. */
  newest: Date | undefined;
}

/** Deliveries with an attempt since then, and no success. GitHub's own filter misses timeouts. */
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

      return data.filter(isRecent).map(({ id, guid, status_code, delivered_at }) => ({
        id: String(id),
        guid,
        arrived: status_code >= 200 && status_code < 300,
        at: new Date(delivered_at),
      }));
    },
  );

  const arrived = new Set(newestFirst.filter((it) => it.arrived).map(({ guid }) => guid));
  const failed = newestFirst.filter(({ guid }) => !arrived.has(guid)).reverse();

  return {
    attemptIds: [...new Map(failed.map(({ guid, id }) => [guid, id])).values()],
    newest: newestFirst[0]?.at,
  };
}

/** Does nothing for a delivery that is too old for GitHub to send again. */
export async function resendDelivery({ octokit }: GitHubApp, attemptId: string): Promise<void> {
  // In the path, because the typed call takes a number and these ids exceed 2^53.
  await unless([400, 404, 422], octokit.request(`POST /app/hook/deliveries/${attemptId}/attempts`));
}
