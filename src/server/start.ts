import { once } from "node:events";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Logger } from "pino";
import { dispatchDelivery } from "../app/deliveries/on-delivery.js";
import { keepDeleting } from "../app/memory/installations.js";
import { learn } from "../app/memory/learn.js";
import type { Services } from "../app/shared/services.js";
import { meteredModel } from "../app/upkeep/allowance.js";
import { keepCleaning, keepRedelivering } from "../app/upkeep/schedule.js";
import { workOnRun } from "../app/worker/work-on-run.js";
import { loadEnvironment } from "../config/dotenv.js";
import { secretsIn } from "../config/environment.js";
import { readMcpSettings } from "../config/mcp.js";
import { parseModelSettings } from "../config/model.js";
import { type AppSettings, parseAppSettings, parseWorkSettings } from "../config/operator.js";
import { UserError } from "../domain/errors.js";
import { createGitHubApp, type GitHubApp } from "../github/app.js";
import { createModel } from "../model/client.js";
import { makeDataDir, NO_SANDBOX_WARNING, prepareMachine } from "../project/machine.js";
import { createMapper } from "../repomap/mapper.js";
import { useLauncher } from "../sandbox/launcher.js";
import { openStore, type Store } from "../store/open.js";
import { liveRunIds } from "../store/queries/runs.js";
import { createRedactor, type Redactor } from "../text/redact.js";
import { createWorkspaces } from "../workspace/open.js";
import { perform } from "./control/operations.js";
import { serveControl } from "./control/socket.js";
import { createRoutes } from "./dashboard/routes.js";
import { listen } from "./listen.js";
import { createLogger } from "./logger.js";
import { stopSignal } from "./stop-signal.js";
import { registerHandlers } from "./webhooks/app.js";
import { WEBHOOK_PATH, webhookEndpoint } from "./webhooks/endpoint.js";
import { type Rush, watchForRush } from "./webhooks/rush.js";

const DISPATCH_CONCURRENCY = 4;

/** `forge start`. Resolves when a signal has stopped the App and its runs are handed back. */
export async function start({ role }: { role?: "web" | "worker" }): Promise<void> {
  // On a large machine, V8 lets garbage reach three times the live heap before it collects.
  setFlagsFromString("--heap-growing-percent=40");

  const envFile = resolve(".env");
  const env = loadEnvironment(envFile, process.env);
  const settings = parseAppSettings(env);
  const work = parseWorkSettings(env);
  const modelSettings = role === "web" ? undefined : parseModelSettings(env);
  const mcp = readMcpSettings(role === "web" ? {} : env);

  if (role && !settings.databaseUrl) {
    throw new UserError(
      "--role needs DATABASE_URL: the embedded database serves one process only.",
    );
  }

  const redactor = createRedactor([
    ...secretsOf(settings),
    ...mcp.secrets,
    ...secretsIn(env),
    modelSettings?.apiKey ?? "",
  ]);
  const log = createLogger(settings.logLevel, redactor);
  const secretFiles = [envFile, settings.privateKeyPath ?? "", ...mcp.files].filter((path) =>
    existsSync(path),
  );

  makeDataDir(work.dataDir);
  if (modelSettings) useLauncher();
  const sandbox = modelSettings && (await prepareMachine(work, env, secretFiles));
  if (sandbox?.kind === "none") log.warn(NO_SANDBOX_WARNING);

  const stopped = once(stopSignal(), "abort");
  const store = await openStore({ dataDir: work.dataDir, databaseUrl: settings.databaseUrl, log });
  const github = createGitHubApp(settings, redactor, log);
  const rush = watchForRush();

  try {
    const stopControl = await serveControl(work.dataDir, (it) => perform({ store, redactor }, it));
    const stopDeleting = await keepDeleting(store, log);
    const stopServing =
      role === "worker" ? undefined : await serve({ settings, store, github, redactor, log }, rush);
    if (stopServing) keepRedelivering({ store, github, log });

    if (modelSettings && sandbox) {
      const workspaces = createWorkspaces({ dataDir: work.dataDir, sandbox });
      const model = createModel(modelSettings);
      const mapper = createMapper({ onError: (err) => log.warn({ err }, "Could not map files") });
      await startWorkers(
        {
          settings,
          store,
          github,
          dataDir: work.dataDir,
          workspaces,
          model,
          mcpServers: mcp.servers,
          mapper,
          redactor,
          log,
        },
        settings,
        rush,
      );
    }

    await stopped;
    log.info("Stopping on a signal");
    await stopServing?.();
    await stopControl();
    await stopDeleting();
  } finally {
    await store.close();
  }
}

interface Served {
  settings: AppSettings;
  store: Store;
  github: GitHubApp;
  redactor: Redactor;
  log: Logger;
}

async function serve(
  { settings, store, github, redactor, log }: Served,
  rush: Rush,
): Promise<() => Promise<void>> {
  const { probot } = github;
  probot.webhooks.onAny(rush.noteDelivery);

  const webhooks = await webhookEndpoint(probot, store);
  registerHandlers(probot, store, log);

  const { adminToken, publicUrl } = settings;
  const routes = createRoutes({ store, adminToken, publicUrl, redactor, log });
  const { server, url } = await listen(settings, webhooks, routes);
  log.info({ url }, `Listening for webhooks at ${url}${WEBHOOK_PATH}`);

  const relay = settings.webhookProxyUrl && (await startRelay(settings.webhookProxyUrl, url, log));
  return async () => {
    if (relay) await relay.stop();
    server.close();
  };
}

/** Brings deliveries from a smee channel to a machine that GitHub cannot reach. */
async function startRelay(
  source: string,
  url: string,
  log: Logger,
): Promise<{ stop(): Promise<void> }> {
  const { SmeeClient } = await import("smee-client");
  const logger = {
    info: (message: string) => log.debug(message),
    error: (error: unknown) => log.warn({ err: error }, "The webhook relay met an error"),
  };

  const relay = new SmeeClient({ source, target: url + WEBHOOK_PATH, logger });
  relay.start().catch(logger.error);
  return relay;
}

async function startWorkers(
  services: Services,
  { concurrency }: AppSettings,
  rush: Rush,
): Promise<void> {
  const { store, workspaces, log } = services;
  await workspaces.sweep(await liveRunIds(store.db));
  keepCleaning(services);

  await store.queues.work("dispatch", { concurrency: DISPATCH_CONCURRENCY }, async (job) => {
    await rush.giveWay();
    await dispatchDelivery(services, job);
  });
  await store.queues.work("learn", { concurrency: 1 }, (job) =>
    learn({ ...services, model: meteredModel(services, job.repository.installationId) }, job),
  );
  await store.queues.work("runs", { concurrency }, (job) => workOnRun(services, job));
  log.info({ concurrency, model: services.model.name }, "Ready for work");
}

function secretsOf({ privateKey, webhookSecret, adminToken, databaseUrl }: AppSettings): string[] {
  const password = databaseUrl && URL.canParse(databaseUrl) ? new URL(databaseUrl).password : "";
  return [privateKey, webhookSecret, adminToken ?? "", password];
}
