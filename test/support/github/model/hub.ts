import { generateKeyPair, randomBytes } from "node:crypto";
import { promisify } from "node:util";

const APP_PERMISSIONS = {
  contents: "write",
  issues: "write",
  pull_requests: "write",
  checks: "write",
  actions: "write",
  statuses: "read",
  metadata: "read",
};

export const BOT = "forge[bot]";

/** The state of one whole GitHub, which every other module reads and changes. */
export async function createHub({ dir, pageSize = 3, permissions = {} }) {
  const keys = await promisify(generateKeyPair)("rsa", { modulusLength: 2048 });
  const hub = {
    dir,
    pageSize,
    url: "",
    storageUrl: "",
    app: {
      id: 4242,
      clientId: "Iv1.standin",
      slug: "forge",
      name: "Forge",
      owner: "acme",
      permissions: { ...APP_PERMISSIONS, ...permissions },
      webhookSecret: randomBytes(20).toString("hex"),
      webhookUrl: null,
      ...keys,
    },
    otherApps: new Map(),
    attachments: new Map(),
    accounts: new Map(),
    installations: [],
    repositories: [],
    tokens: [],
    tokenLag: { ms: 0, status: 401, path: /./ },
    delayOf: (_delivery) => 0,
    requests: [],
    unknownRequests: [],
    deliveries: [],
    attempts: [],
    faults: [],
    chooseFault: (_request) => undefined,
    downloads: new Map(),
    outbox: Promise.resolve(),
    background: new Set(),
    errors: [],
    closing: new AbortController(),
    // Past 2^31, like the ids of today's comments and checks.
    lastId: 3_000_000_000,
  };

  installationFor(hub, hub.app.owner);
  accountOf(hub, BOT);
  return hub;
}

export function nextId(hub) {
  hub.lastId += 1;
  return hub.lastId;
}

/** GitHub's timestamps have whole seconds, so they cannot order things that happen together. */
export function timestamp(time = Date.now()) {
  return new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
}

/** An account exists from the first time that a test names it. */
export function accountOf(hub, login, type = login.endsWith("[bot]") ? "Bot" : "User") {
  if (!hub.accounts.has(login)) {
    hub.accounts.set(login, { login, type, id: 9000 + hub.accounts.size });
  }
  return hub.accounts.get(login);
}

export function installationFor(hub, owner) {
  const existing = hub.installations.find((installation) => installation.owner === owner);
  if (existing) return existing;

  accountOf(hub, owner, "Organization");
  const installation = { id: 7001 + hub.installations.length, owner };
  hub.installations.push(installation);
  return installation;
}

export function findRepository(hub, owner, name) {
  const wanted = `${owner}/${name}`.toLowerCase();
  return hub.repositories.find((repo) => repo.fullName.toLowerCase() === wanted);
}

/** Tracks work that outlives its request. A crash in it is thrown when the stand-in closes. */
export function inBackground(hub, work) {
  const tracked = work
    .catch((error) => hub.closing.signal.aborted || hub.errors.push(error))
    .finally(() => hub.background.delete(tracked));
  hub.background.add(tracked);
}

export async function settled(hub) {
  while (hub.background.size > 0) await Promise.all(hub.background);
}
