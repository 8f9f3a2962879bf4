import { sql } from "drizzle-orm";
import { expect } from "vitest";
import { throwUnlessRefused } from "../../../src/app/shared/outage.js";
import { GitHubError } from "../../../src/github/transport.js";
import { bothDatabases, eventually } from "../../store/stores.js";

const testOnBoth = bothDatabases();

testOnBoth("a delivery outlasts its tries in an outage, but not on a bug", async (store) => {
  const down = new GitHubError("Unavailable", 503, true);
  const faults = {
    outage: [down, down],
    bug: [new Error("A bug")],
    refused: [new GitHubError("Forbidden", 403, false)],
    last: [],
  };
  const seen = [];

  for (const deliveryId of Object.keys(faults)) {
    await store.queues.enqueue(store.db, { queue: "dispatch", key: "issue", deliveryId });
  }
  await store.db.execute(sql`update pgboss.job set retry_limit = 0, retry_delay_max = 0`);

  await store.queues.work("dispatch", { concurrency: 1 }, async (job) => {
    const fault = faults[job.deliveryId].shift();
    seen.push(job.deliveryId);
    if (fault) await throwUnlessRefused(job, fault);
  });

  await eventually(() => expect(seen).toContain("last"));
  expect(seen).toEqual(["outage", "outage", "outage", "bug", "refused", "last"]);
});
