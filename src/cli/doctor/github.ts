import { pino } from "pino";
import type { Environment } from "../../config/environment.js";
import { type AppSettings, parseAppSettings } from "../../config/operator.js";
import { UserError } from "../../domain/errors.js";
import { createGitHubApp, type GitHubApp } from "../../github/app.js";
import { findFailedDeliveries } from "../../github/deliveries.js";
import {
  type AppFacts,
  type InstallationFacts,
  inspectApp,
  inspectInstallations,
  inspectWebhook,
  installUrl,
  type Permissions,
} from "../../github/inspect.js";
import { type AppTemplate, readAppTemplate } from "../../github/manifest.js";
import { AccessError, GitHubError } from "../../github/transport.js";
import { WEBHOOK_PATH } from "../../server/webhooks/endpoint.js";
import type { Redactor } from "../../text/redact.js";
import { count, listSome } from "../../text/words.js";
import { type Diagnosis, type Examine, fail, obtain, ok, skip, warn } from "./check.js";

const RECENT_HOURS = 6;
const LEVELS = ["read", "write", "admin"];

interface Subject {
  settings: AppSettings;
  github: GitHubApp;
  app: AppFacts;
  wanted: AppTemplate;
}

const CHECKS: Record<string, (subject: Subject) => Diagnosis | Promise<Diagnosis>> = {
  Permissions: checkPermissions,
  Events: checkEvents,
  Installations: checkInstallations,
  Webhook: checkWebhook,
  Deliveries: checkDeliveries,
};

export async function examineGitHub(
  examine: Examine,
  env: Environment,
  redactor: Redactor,
): Promise<void> {
  const subject = await obtain(
    examine,
    "App",
    () => signIn(parseAppSettings(env), redactor),
    ({ app }) => ok(`GitHub accepts the key of "${app.name}"`),
  );

  for (const [name, check] of Object.entries(CHECKS)) {
    await examine(name, () => (subject ? check(subject) : skip("Needs the App.")));
  }
}

async function signIn(settings: AppSettings, redactor: Redactor): Promise<Subject> {
  const github = createGitHubApp(settings, redactor, pino({ level: "silent" }));

  try {
    return { settings, github, app: await inspectApp(github), wanted: readAppTemplate() };
  } catch (error) {
    if (!(error instanceof GitHubError) || error instanceof AccessError) throw error;

    const suspects = error.transient ? "the network and GHE_HOST" : "APP_ID and GHE_HOST";
    throw new UserError(`${error.message}. Check ${suspects}.`);
  }
}

function checkPermissions({ app, wanted }: Subject): Diagnosis {
  const page = `${app.settingsUrl}/permissions`;

  const missing = lacking(app.permissions, wanted.default_permissions);
  if (missing.length > 0) return fail(`Grant ${missing.join(", ")} at ${page}`);

  const spare = lacking(wanted.default_permissions, app.permissions);
  return spare.length > 0
    ? warn(`Forge does not need ${spare.join(", ")}. Take that away at ${page}`)
    : ok("as in app.yml");
}

function lacking(held: Permissions, wanted: Permissions): string[] {
  const rank = (level = ""): number => LEVELS.indexOf(level);

  return Object.entries(wanted)
    .filter(([name, level]) => rank(held[name]) < rank(level))
    .map(([name, level]) => `${name}: ${level}`);
}

function checkEvents({ app, wanted }: Subject): Diagnosis {
  const missing = wanted.default_events.filter((event) => !app.events.includes(event));

  return missing.length > 0
    ? fail(`Subscribe to ${missing.join(", ")} at ${app.settingsUrl}/permissions`)
    : ok("as in app.yml");
}

async function checkInstallations({ settings, github, app }: Subject): Promise<Diagnosis> {
  const all = await inspectInstallations(github);
  if (all.length === 0) return fail(`The App is not installed. Install it at ${installUrl(app)}`);

  const names = (some: InstallationFacts[]): string => listSome(some.map((it) => it.account));
  const owners = settings.allowedOwners ?? (app.owner && [app.owner.toLowerCase()]);
  const served = all.filter(({ account }) => !owners || owners.includes(account.toLowerCase()));
  const ignored = all.filter((it) => !served.includes(it));
  const unserved = `Forge ignores ${names(ignored)}, which FORGE_ALLOWED_OWNERS must list.`;
  if (served.length === 0) return fail(unserved);

  const suspended = served.filter((it) => it.suspended);
  if (suspended.length > 0) {
    return fail(`Suspended on ${names(suspended)}. Lift that in the installation's settings.`);
  }

  const behind = served.filter((it) => lacking(it.permissions, app.permissions).length > 0);
  if (behind.length > 0) {
    return fail(
      `New permissions wait for approval on ${names(behind)}. An owner can accept them in the ` +
        "installation's settings.",
    );
  }

  return ignored.length > 0 ? warn(unserved) : ok(names(served));
}

/** A channel's URL is not shown: whoever has it can read the deliveries. */
async function checkWebhook({ settings, github, app }: Subject): Promise<Diagnosis> {
  const { url, contentType } = await inspectWebhook(github);
  const { webhookProxyUrl: channel } = settings;

  if (contentType === "form") {
    return fail("Deliveries are sent as forms. Set content_type to json: PATCH /app/hook/config.");
  }
  if (channel?.replace(/\/$/, "") === url.replace(/\/$/, "")) {
    return ok(`through a channel on ${new URL(url).host}`);
  }
  if (url.split("?")[0]?.endsWith(WEBHOOK_PATH)) return ok(url);

  return fail(
    channel
      ? `The webhook URL differs from WEBHOOK_PROXY_URL. Make them the same at ${app.settingsUrl}`
      : `The webhook URL must end in ${WEBHOOK_PATH}, or be a channel that WEBHOOK_PROXY_URL ` +
          `names. Change it at ${app.settingsUrl}`,
  );
}

async function checkDeliveries({ settings, github, app }: Subject): Promise<Diagnosis> {
  const since = new Date(Date.now() - RECENT_HOURS * 3_600_000);
  const { attemptIds, newest } = await findFailedDeliveries(github, since);
  const period = `in the last ${RECENT_HOURS} hours`;

  if (attemptIds.length > 0) {
    return fail(
      `${count(attemptIds.length, "delivery", "deliveries")} failed ${period}. Check that Forge ` +
        "is running, that GitHub can reach it, and WEBHOOK_SECRET. The answers are at " +
        `${app.settingsUrl}/advanced`,
    );
  }
  if (!newest) return skip(`None ${period}. Open an issue, and look again.`);

  // GitHub cannot see past a relay.
  return ok(`all ${period} reached ${settings.webhookProxyUrl ? "the relay" : "Forge"}`);
}
