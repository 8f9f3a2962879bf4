// The baseline: Probot checks the signature and calls a handler that does nothing.
import "../../test/support/loopback-guard.mjs";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Probot } from "probot";

export interface BareSettings {
  appId: string;
  privateKey: string;
  secret: string;
  baseUrl: string;
}

process.once("disconnect", () => process.exit());

process.once("message", async (settings: BareSettings) => {
  const probot = new Probot({ ...settings, logLevel: "warn" });
  const middleware = await probot.getNodeMiddleware({ path: "/hook" });
  probot.on("issue_comment.created", () => {});

  const server = createServer((request, response) => void middleware(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`);
});
