import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { pino } from "pino";
import { openStore } from "../../src/store/open.js";
import { readDelivery } from "../../src/store/queries/deliveries.js";
import { until } from "../../test/support/forge-process.js";
import { type Stage, setStage } from "../crashes/stage.js";
import { timeOf } from "../support/statistics.js";
import type { BareSettings } from "./bare-probot.js";
import type { Answer, Order } from "./sender.js";
import { endlessWork, recordCommands, startRuns } from "./traffic.js";

export const RUNS = 4;
const PATIENCE_MS = 10 * 60_000;
const STALLED_MS = 60_000;

export interface Load {
  count: number;
  perSecond: number;
  dir: string;
  serverUrl?: string;
  nodeArgs?: string[];
}

export interface Measured {
  forge: Answer[];
  bare: Answer[];
  /** Not answered with 2xx in time, not in the store, or never dispatched. */
  lost: number;
  /** Forge's replies on GitHub. */
  replies: number;
  /** From the last delivery's answer until the last reply. */
  backlogMs: number;
  /** From SIGTERM, with the runs still at work, until the process had exited. */
  stopMs: number;
  /** The runs' steps while Forge took the deliveries. */
  steps: number;
  bytes: number;
}

/** Sends the same deliveries to a bare Probot app and then to Forge, both while Forge's runs work. */
export async function measure(load: Load): Promise<Measured> {
  let steps = 0;
  const stage = await setStage({
    ...load,
    agent: (request) => {
      steps += 1;
      return endlessWork(request);
    },
    learner: () => ({ text: '{"verdict":"none"}' }),
    env: { FORGE_CONCURRENCY: String(RUNS) },
  });
  const { github, forge: app } = stage;

  try {
    github.deliverTo(null);
    const { ids, deliveries, answered } = await recordCommands(github, load.count);

    github.deliverTo(app.webhookUrl);
    await startRuns(github, RUNS);
    await until("the runs to work", async () => (await working(stage)) === RUNS, PATIENCE_MS);

    // GitHub would also deliver Forge's replies, which would double the rate that is being measured.
    github.deliverTo(null);
    const order = { deliveries, perSecond: load.perSecond };
    const bare = await withBareProbot(stage, (url) => send({ ...order, url }));

    const stepsBefore = steps;
    const forge = await send({ ...order, url: app.webhookUrl });
    const sent = { at: performance.now(), steps: steps - stepsBefore };
    if ((await working(stage)) < RUNS) throw new Error("A run ended during the measurement.");

    await untilAllOrStalled(answered, load.count);
    const backlogMs = performance.now() - sent.at;
    const stopMs = await timeOf(() => app.stop("SIGTERM"));

    const dispatched = await whichWereDispatched(stage, ids);
    const lost = forge.filter(({ status }, index) => status !== 200 || !dispatched[index]).length;
    const bytes = deliveries[0]?.body.length ?? 0;
    return { forge, bare, lost, replies: answered(), backlogMs, stopMs, steps: sent.steps, bytes };
  } finally {
    await stage.close();
  }
}

async function working({ forge }: Stage): Promise<number> {
  const runs: { steps: number }[] = await forge.api("/api/runs?state=running");
  return runs.filter(({ steps }) => steps > 1).length;
}

/** Until `count` has reached `goal`, or has not grown for a long time. */
async function untilAllOrStalled(count: () => number, goal: number): Promise<void> {
  for (let seen = count(); seen < goal; seen = count()) {
    const grew = await until("more", () => count() > seen, STALLED_MS).catch(() => false);
    if (!grew) return;
  }
}

async function whichWereDispatched(stage: Stage, ids: readonly string[]): Promise<boolean[]> {
  const { dataDir, databaseUrl } = stage;
  const store = await openStore({ dataDir, databaseUrl, log: pino({ level: "silent" }) });

  try {
    const stored = await Promise.all(ids.map((id) => readDelivery(store.db, id)));
    return stored.map((delivery) => Boolean(delivery?.handledAt));
  } finally {
    await store.close();
  }
}

/** Starts a module of this folder as a process, sends it `message`, and waits for its answer. */
async function call<Reply>(
  module: string,
  message: Order | BareSettings,
): Promise<{ child: ChildProcess; reply: Reply }> {
  const child = fork(new URL(module, import.meta.url));
  const ended = once(child, "close").then(() => Promise.reject(new Error(`${module} ended.`)));
  child.send(message);

  const [reply] = await Promise.race([once(child, "message"), ended]);
  return { child, reply };
}

async function send(order: Order): Promise<Answer[]> {
  return (await call<Answer[]>("sender.ts", order)).reply;
}

async function withBareProbot<Value>(
  { github }: Stage,
  use: (url: string) => Promise<Value>,
): Promise<Value> {
  const { APP_ID: appId, PRIVATE_KEY: privateKey, WEBHOOK_SECRET: secret } = github.env;
  const settings = { appId, privateKey, secret, baseUrl: github.apiUrl };
  const { child, reply: url } = await call<string>("bare-probot.ts", settings);

  return use(url).finally(() => child.kill());
}
