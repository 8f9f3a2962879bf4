import type { Logger } from "pino";
import type { Db } from "../../store/database/db.js";
import { repeat } from "../../store/database/repeat.js";
import type { Store } from "../../store/open.js";
import {
  deleteUninstalled,
  markInstalled,
  markUninstalled,
} from "../../store/queries/lessons-repositories.js";

/** How long memory outlives an uninstall, in case that was a mistake or a move. */
export const GRACE_DAYS = 30;

const HOUR_MS = 60 * 60 * 1000;

type Listed = readonly { id?: number | bigint }[];

/** The payload of an `installation` or `installation_repositories` event. */
interface InstallationChange {
  action: string;
  installation: { id: number | bigint };
  repositories?: Listed;
  repositories_added?: Listed;
  repositories_removed?: Listed;
}

export async function noteInstallation(db: Db, change: InstallationChange): Promise<void> {
  const installationId = String(change.installation.id);
  const ids = (listed: Listed = []): string[] => listed.map(({ id }) => String(id));

  switch (change.action) {
    case "deleted":
      return markUninstalled(db, installationId);
    case "removed":
      return markUninstalled(db, installationId, ids(change.repositories_removed));
    case "created":
    case "added":
      return markInstalled(
        db,
        installationId,
        ids(change.repositories_added ?? change.repositories),
      );
  }
}

/** Deletes memory whose grace period is over, now and hourly. Returns the function that ends this. */
export async function keepDeleting(store: Store, log: Logger): Promise<() => Promise<void>> {
  const run = (): Promise<void> => store.transaction((tx) => deleteUninstalled(tx, GRACE_DAYS));

  await run();
  return repeat({ name: "Deleting uninstalled memory", everyMs: HOUR_MS, run }, log);
}
