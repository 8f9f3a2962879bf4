// A local GitHub in the Enterprise Server layout: stateful, strict, with real git.
//
//   const github = await startGitHub({ dir });     // start Forge with github.env
//   github.deliverTo("http://127.0.0.1:3000/api/github/webhooks");
//   const repo = await github.createRepository({ name: "widgets", files: { "a.js": "…" } });
//   const issue = await repo.openIssue({ title: "Mend a.js", labels: ["forge"] });
//   repo.pulls, repo.comments(issue.number), repo.readFile(branch, "a.js")
//   await github.close();
//
// People's actions (repository.ts) are by "maintainer" unless `by` says otherwise, and resolve
// once their webhooks are answered. The App's own webhooks and CI (ci/controls.ts) go on in the
// background: `await github.settled()`. Lists come three to a page unless `pageSize` is given.
//
// `fail` and `hold` match on `method`, `path` and `body`, the last two by RegExp. Paths have no
// /api/v3 prefix; a push is POST /git-receive-pack$/. With `afterEffect` the write happens first.
// Status 0 cuts the connection. A held request is dropped when its client dies, or by `drop()`.
import { setMaxListeners } from "node:events";
import { createHub, findRepository, settled } from "./model/hub.js";
import { mishaps } from "./model/mishaps.js";
import { createRepository } from "./model/repositories.js";
import { loadRepository, saveRepository } from "./model/saved.js";
import { attemptDelivery, enqueueDelivery } from "./model/webhooks.js";
import { repositoryHandle } from "./repository.js";
import { addAttachment } from "./routes/attachments.js";
import { addFailure, addHold } from "./server/faults.js";
import { API_HOST, listenAsProxy } from "./server/proxy.js";
import { listen } from "./server/server.js";

export { actionsLog } from "./ci/runner.js";
export { BOT } from "./model/hub.js";

async function shutDown(hub, servers) {
  hub.closing.abort();
  for (const server of servers) server.close().closeAllConnections();

  await Promise.all(hub.repositories.map((repo) => repo.lastChange));
  await settled(hub);

  if (hub.errors.length > 0) throw hub.errors[0];
}

/** Options: `dir`, `port`, `pageSize`, and `permissions` to change some of the App's. */
export async function startGitHub(options) {
  const hub = await createHub(options);
  const servers = await listen(hub, options.port);
  setMaxListeners(0, hub.closing.signal);

  return {
    url: hub.url,
    apiUrl: `${hub.url}/api/v3`,
    env: {
      APP_ID: String(hub.app.id),
      PRIVATE_KEY: hub.app.privateKey.export({ type: "pkcs1", format: "pem" }),
      WEBHOOK_SECRET: hub.app.webhookSecret,
      GHE_HOST: new URL(hub.url).host,
      GHE_PROTOCOL: "http",
    },

    /** The API as github.com and ghe.com lay it out. Only `proxyUrl` leads there. */
    async behindProxy() {
      const proxy = await listenAsProxy(hub);
      servers.push(proxy);
      return { apiUrl: `http://${API_HOST}`, proxyUrl: `http://127.0.0.1:${proxy.address().port}` };
    },

    requests: hub.requests,
    unknownRequests: hub.unknownRequests,
    deliveries: hub.deliveries,
    tokens: hub.tokens,

    createRepository: async (settings = {}) =>
      repositoryHandle(await createRepository(hub, settings)),
    saveRepository: ({ owner, name }, dir) => saveRepository(findRepository(hub, owner, name), dir),
    loadRepository: async (dir) => repositoryHandle(await loadRepository(hub, dir)),

    /** With null, deliveries are only recorded, and can be sent later with `redeliver`. */
    deliverTo(url) {
      hub.app.webhookUrl = url;
    },
    redeliver: (delivery) => attemptDelivery(hub, delivery),
    async send(event, payload) {
      const delivery = enqueueDelivery(hub, event, payload);
      await hub.outbox;
      return delivery;
    },

    /** All of them, or those that were made for the repository of this name. */
    expireTokens(name) {
      for (const token of hub.tokens) {
        if (!name || token.repositories?.includes(name)) token.expiresAt = 0;
      }
    },
    attach: (attachment) => addAttachment(hub, attachment),
    ...mishaps(hub),
    fail: (fault) => addFailure(hub, fault),
    hold: (match) => addHold(hub, match),
    /** `choose` sees each request that no `fail` or `hold` takes, and may return a fault for it. */
    interfere(choose) {
      hub.chooseFault = choose;
    },

    settled: () => settled(hub),
    close: () => shutDown(hub, servers),
  };
}
