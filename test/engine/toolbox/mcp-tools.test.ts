import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import { readMcpSettings } from "../../../src/config/mcp.js";
import { StopRequest } from "../../../src/domain/errors.js";
import { createRedactor } from "../../../src/text/redact.js";
import { runLocal } from "../../support/local-run.js";
import { createTracker } from "../../support/mcp-server.mjs";
import { project } from "../../support/project.js";
import { call } from "../../support/scripted-model.js";
import { tempDir } from "../../support/temp.js";

const TOKEN = "the-trackers-own-token";
const nothing = { text: "Nothing to do." };

/** The part of a run's context that the operator's file gives. */
function declare(mcpServers) {
  const dir = tempDir();
  writeFileSync(join(dir, "mcp.json"), JSON.stringify({ mcpServers }));

  const { servers, secrets } = readMcpSettings({ FORGE_MCP_CONFIG: join(dir, "mcp.json") });
  return { mcpServers: servers, redact: createRedactor(secrets).redact };
}

async function serveTracker(onWait) {
  const tracker = { down: false };
  const server = createServer(async (request, response) => {
    if (tracker.down) return response.writeHead(503).end();
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();

    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await createTracker(onWait).connect(transport);
    await transport.handleRequest(request, response);
  });

  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  return Object.assign(tracker, {
    url,
    entry: { url, headers: { Authorization: `Bearer ${TOKEN}` } },
  });
}

test("an HTTP server's tools are frozen for the run, and a child gets those that only read", async () => {
  const tracker = await serveTracker();
  const context = declare({ web: tracker.entry, locked: { url: tracker.url } });
  const read = call("mcp__web__read", { id: 7 });

  const crashed = await runLocal({
    files: project({}, "mcp: [web, locked]"),
    context,
    script: [
      call("invoke_subagent", { role: "explore", task: "Read 7" }),
      read,
      { text: "Sums." },
      nothing,
    ],
    crashBefore: ({ reply }) => reply?.text === nothing.text,
  });
  const [parent, child, answered] = crashed.requests;
  expect(parent.tools).toContain("mcp__web__close");
  expect(child.tools).not.toContain("mcp__web__close");
  expect(answered.last).toContain("Ticket 7");

  tracker.down = true;
  const overflow = { status: 400, body: { error: { code: "context_length_exceeded" } } };
  const run = await crashed.resume({ context, script: [overflow, read, nothing] });

  expect(run.requests.at(-1).body.tools).toEqual(parent.body.tools);
  expect(run.results().at(-1).errorType).toBe("unavailable");
  expect(run.outcome.notes).toEqual([expect.stringContaining('"locked" could not be reached')]);
});

test("a stop request ends a call that the server never answers", async () => {
  const stop = new AbortController();
  const tracker = await serveTracker(() => stop.abort(new StopRequest("Enough.")));

  const run = await runLocal({
    files: project({}, "mcp: web"),
    context: { ...declare({ web: tracker.entry }), signal: stop.signal },
    script: [call("mcp__web__wait")],
  });

  expect(run.results()).toMatchObject([{ status: "error" }]);
  expect(run.outcome.ending).toMatchObject({ kind: "stopped", reason: "requested" });
});
