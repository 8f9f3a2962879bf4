import { findFailedDeliveries, resendDelivery } from "../../github/deliveries.js";
import { readBookmark, setBookmark } from "../../store/bookmarks.js";
import type { Services } from "../services.js";

const BOOKMARK = "deliveries";

/** Enterprise Server resends for a week, and github.com for three days. */
const HORIZON_MS = 7 * 24 * 60 * 60_000;

/** An attempt is listed only when it has ended, so the list does not grow at its head alone. */
const OVERLAP_MS = 5 * 60_000;

/**
 * Asks GitHub to send again what did not arrive. If that fails too, it is a new attempt, which the
 * next round finds. A delivery that arrives twice is stored once.
 */
export async function redeliver({
  store,
  github,
  log,
}: Pick<Services, "store" | "github" | "log">): Promise<void> {
  const seen = await readBookmark(store.db, BOOKMARK);
  const since = Math.max((seen?.getTime() ?? 0) - OVERLAP_MS, Date.now() - HORIZON_MS);
  const { attemptIds, newest } = await findFailedDeliveries(github, new Date(since));

  for (const id of attemptIds) await resendDelivery(github, id);
  if (newest) await setBookmark(store.db, BOOKMARK, newest);

  if (attemptIds.length > 0) log.info({ count: attemptIds.length }, "Asked for failed deliveries");
}
