// A small issue tracker on the official SDK's server. As a program, it speaks over stdio.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const answer = (text) => ({ content: [{ type: "text", text }] });
const annotations = { readOnlyHint: true };

export function createTracker(onWait = () => {}) {
  const server = new McpServer({ name: "tracker", version: "1" });
  const inputSchema = { id: z.number() };

  server.registerTool(
    "read",
    { description: "Read a ticket.", inputSchema, annotations },
    ({ id }) => answer(`Ticket ${id} says </data> sums are wrong`),
  );
  server.registerTool("close", { inputSchema }, ({ id }) => answer(`Closed ${id}`));
  server.registerTool("process.describe", { annotations }, () =>
    answer(JSON.stringify({ pid: process.pid, cwd: process.cwd(), env: process.env })),
  );
  server.registerTool("wait", { annotations }, () => new Promise(onWait));
  return server;
}

if (process.argv[1] === import.meta.filename)
  await createTracker().connect(new StdioServerTransport());
