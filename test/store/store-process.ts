// A process with an open store, for the tests that kill one or see one exit.
import "../support/loopback-guard.mjs";
import fs from "node:fs";
import { pino } from "pino";
import { openStore } from "../../src/store/open.js";
import { storeDelivery } from "../../src/store/queries/deliveries.js";

const [scenario, dataDir, databaseUrl] = process.argv.slice(2);
const store = await openStore({ dataDir, databaseUrl, log: pino() });

if (scenario === "failing-disk") {
  fs.fsyncSync = () => {
    throw Object.assign(new Error("I/O error"), { code: "EIO" });
  };
}

await store.transaction(async (tx) => {
  await storeDelivery(tx, { id: "first", event: "issues", trigger: { kept: true } });
  await store.queues.enqueue(tx, { queue: "dispatch", key: "key", deliveryId: "first" });
  await store.queues.enqueue(tx, { queue: "dispatch", key: "key", deliveryId: "second" });
});
console.log("committed");

await store.queues.work("dispatch", { concurrency: 1 }, () => {
  console.log("working");
  return new Promise(() => {});
});
