// The load, from a process of its own, so that the GitHub stand-in's work does not count as latency.
import "../../test/support/loopback-guard.mjs";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

export interface SignedDelivery {
  headers: Record<string, string>;
  body: string;
}

export interface Order {
  url: string;
  perSecond: number;
  deliveries: SignedDelivery[];
}

export interface Answer {
  /** 0 if there was none in the time that GitHub waits. */
  status: number;
  /** From when the delivery was due, so a late start counts too. */
  ms: number;
}

const GITHUB_WAITS_MS = 10_000;

function post(url: string, { headers, body }: SignedDelivery): Promise<number> {
  return new Promise((resolve) => {
    const signal = AbortSignal.timeout(GITHUB_WAITS_MS);

    request(url, { method: "POST", headers, agent: false, signal }, (response) => {
      response.resume();
      resolve(response.statusCode ?? 0);
    })
      .on("error", () => resolve(0))
      .end(body);
  });
}

/** An open loop: each delivery leaves on time, whatever has become of the others. */
async function send({ url, perSecond, deliveries }: Order): Promise<Answer[]> {
  const began = performance.now() + 100;
  const answers: Promise<Answer>[] = [];

  for (const [index, delivery] of deliveries.entries()) {
    const due = began + (index * 1000) / perSecond;
    await sleep(Math.max(Math.ceil(due - performance.now()), 0));

    answers.push(post(url, delivery).then((status) => ({ status, ms: performance.now() - due })));
  }
  return Promise.all(answers);
}

process.once("message", async (order: Order) => {
  process.send?.(await send(order), () => process.exit());
});
