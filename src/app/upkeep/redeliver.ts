import {
  type FailedDelivery,
  findFailedDeliveries,
  resendDelivery,
} from "../../github/deliveries.js";
import { readBookmark, setBookmark } from "../../store/queries/bookmarks.js";
import type { Services } from "../shared/services.js";

const BOOKMARK = "deliveries";
const MINUTE_MS = 60_000;

/** Enterprise Server resends for a week, and github.com for three days. */
const HORIZON_MS = 7 * 24 * 60 * MINUTE_MS;

/** A sending is listed only when it has ended, so the list does not grow at its head alone. */
const OVERLAP_MS = 5 * MINUTE_MS;

/** The least time between a delivery's last sending and each resend. Together, about a day. */
const RESEND_AFTER_MINUTES = [0, 0, 10, 20, 40, 80, 160, 320, 640];

const LAST_TRY =
  "A delivery keeps failing, and was asked for once more, for the last time. " +
  "See why, and resend it, under Advanced in the App's settings.";

/**
 * Asks GitHub to send again what did not arrive. A delivery that arrives twice is stored once.
 * With `atOnce`, for a start that may have mended the cause, no delivery waits for its turn.
 */
export async function redeliver(
  { store, github, log }: Pick<Services, "store" | "github" | "log">,
  { atOnce = false } = {},
): Promise<void> {
  const seen = await readBookmark(store.db, BOOKMARK);
  const since = Math.max((seen?.getTime() ?? 0) - OVERLAP_MS, Date.now() - HORIZON_MS);
  const { failed, newest } = await findFailedDeliveries(github, new Date(since));

  const open: FailedDelivery[] = [];
  let count = 0;

  for (const delivery of failed) {
    const minutes = RESEND_AFTER_MINUTES[delivery.resends];
    if (minutes === undefined) continue;

    const early = minutes > 0 && Date.now() < delivery.lastAt.getTime() + minutes * MINUTE_MS;
    if (atOnce || !early) {
      if (!(await resendDelivery(github, delivery.attemptId))) continue;
      count += 1;

      if (delivery.resends === RESEND_AFTER_MINUTES.length - 1) {
        log.warn({ delivery: delivery.guid }, LAST_TRY);
      }
    }
    open.push(delivery);
  }

  // GitHub's list is the only record of the resends, so it is read from the oldest that is open.
  const bookmark = open[0]?.firstAt ?? newest;
  if (bookmark) await setBookmark(store.db, BOOKMARK, bookmark);

  if (count > 0) log.info({ count }, "Asked for failed deliveries");
}
