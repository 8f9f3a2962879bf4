import { createHash } from "node:crypto";
import { z } from "zod";
import { defineTool, MINUTE, type Tool } from "../../agent/tools/runtime/tool.js";
import { messageOf } from "../../domain/errors.js";
import type { McpListing, McpTool } from "../../domain/mcp.js";
import { quoteBlock } from "../../domain/task.js";
import { failure, success } from "../../domain/tool-result.js";
import type { McpConnection } from "../../mcp/client.js";
import { clip, stripAnsi } from "../../text/truncate.js";
import type { Session } from "../session/session.js";

/** OpenAI refuses more than 128 tools, the built-in ones included. */
const MOST_TOOLS = 100;
const LONGEST_NAME = 64;
const LONGEST_DESCRIPTION = 1000;

interface Reached {
  listing: McpListing;
  connection?: McpConnection;
}

/** The tools of the servers that the repository names. A missing server is a note, not a failure. */
export async function openMcpTools(
  session: Session,
): Promise<{ tools: Tool[]; close(): Promise<void> }> {
  const { recorder, config, signal } = session;
  const frozen = recorder.state.mcp;
  const names = frozen?.filter(({ tools }) => tools.length > 0).map(({ server }) => server);

  const reached = await Promise.all(
    [...new Set(names ?? config.mcp)].map((name) => reach(session, name)),
  );
  const connections = new Map(reached.map((it) => [it.listing.server, it.connection]));

  async function close(): Promise<void> {
    await Promise.allSettled(reached.map(({ connection }) => connection?.close()));
  }

  try {
    signal.throwIfAborted();
    if (!frozen && reached.length > 0) {
      await recorder.record({
        type: "mcp_listed",
        servers: limited(reached.map((it) => it.listing)),
      });
    }
  } catch (error) {
    await close();
    throw error;
  }

  const tools = (recorder.state.mcp ?? []).flatMap(({ server, tools }) =>
    tools.map((tool) => toolOf(server, tool, connections.get(server))),
  );
  return { tools, close };
}

async function reach({ mcpServers, signal, redact }: Session, server: string): Promise<Reached> {
  const settings = mcpServers?.get(server);
  if (!settings) {
    const note = `The MCP server "${server}" is not declared by Forge's operator, so it was not used.`;
    return { listing: { server, tools: [], note } };
  }

  try {
    // The SDK is large, and most runs need none of it.
    const { connect } = await import("../../mcp/client.js");
    const connection = await connect(settings, signal);

    const json = JSON.stringify(connection.tools, (_, it) =>
      typeof it === "string" ? redact(it) : it,
    );
    return { connection, listing: { server, tools: JSON.parse(json) } };
  } catch (error) {
    const note = `The MCP server "${server}" could not be reached, so it was not used.`;
    return { listing: { server, tools: [], note, cause: clip(redact(messageOf(error)), 500) } };
  }
}

function limited(listings: McpListing[]): McpListing[] {
  let room = MOST_TOOLS;

  return listings.map((listing) => {
    const tools = listing.tools.slice(0, room);
    room -= tools.length;
    if (tools.length === listing.tools.length) return listing;

    const note = `Only ${tools.length} of the ${listing.tools.length} tools of the MCP server "${listing.server}" were used.`;
    return { ...listing, tools, note };
  });
}

function toolOf(server: string, tool: McpTool, connection: McpConnection | undefined): Tool {
  const name = nameOf(server, tool.name);

  return defineTool({
    name,
    description: clip(tool.description, LONGEST_DESCRIPTION),
    input: z.looseObject({}),
    parameters: tool.parameters,
    needs: [],
    // What may change the world outside needs an approved plan, as a commit does.
    effect: tool.readOnly ? "read" : "deliver",
    timeoutMs: 2 * MINUTE,

    async run(input, _, signal) {
      if (!connection)
        return failure("unavailable", `The server "${server}" is down. Go on without it.`);

      const { failed, text } = await connection
        .call(tool.name, input, signal)
        .catch((error: unknown) => ({ failed: true, text: messageOf(error) }));

      // Escapes go first, since removing them later could put a closing tag together.
      const quoted = quoteBlock("data", `about="Result of ${name}"`, stripAnsi(text));
      return failed ? failure("mcp_error", quoted, { server }) : success(quoted, { server });
    },
  });
}

/** A name that every provider takes. One that had to be changed is kept distinct by a digest. */
function nameOf(server: string, tool: string): string {
  const name = `mcp__${server}__${tool}`;
  const safe = name.replace(/[^\w-]/g, "_");
  if (safe === name && name.length <= LONGEST_NAME) return name;

  const digest = createHash("sha256").update(name).digest("hex").slice(0, 8);
  return `${safe.slice(0, LONGEST_NAME - digest.length - 1)}_${digest}`;
}
