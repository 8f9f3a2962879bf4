import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { CallToolResultSchema, type ContentBlock } from "@modelcontextprotocol/sdk/types.js";
import type { McpServer } from "../config/mcp.js";
import type { McpTool } from "../domain/mcp.js";

const CONNECT_TIMEOUT_MS = 30_000;
const GOODBYE_TIMEOUT_MS = 2000;
const MOST_PAGES = 20;
/** The caller's signal is the real deadline. Without this, the SDK would give up after a minute. */
const CALL_TIMEOUT_MS = 3_600_000;

export interface McpConnection {
  tools: McpTool[];
  /** Throws when the server gives no answer. */
  call(
    name: string,
    input: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<{ failed: boolean; text: string }>;
  close(): Promise<void>;
}

/** The client declares no capability, so a server cannot ask it for files, people or a model. */
export async function connect(server: McpServer, signal: AbortSignal): Promise<McpConnection> {
  const client = new Client({ name: "forge", version: "1" });
  const transport = transportOf(server);

  async function close(): Promise<void> {
    if (transport instanceof StreamableHTTPClientTransport) {
      await within(GOODBYE_TIMEOUT_MS, undefined, () => transport.terminateSession()).catch(
        () => {},
      );
    }
    await client.close();
  }

  try {
    const tools = await within(CONNECT_TIMEOUT_MS, signal, async () => {
      await client.connect(transport);
      return listTools(client);
    });
    return { tools, call: (name, input, signal) => call(client, name, input, signal), close };
  } catch (error) {
    await close();
    throw error;
  }
}

function transportOf(server: McpServer): Transport {
  if (server.type === "http") {
    const requestInit = { headers: server.headers };
    return new StreamableHTTPClientTransport(new URL(server.url), { requestInit });
  }

  // Of Forge's environment, the SDK passes on only HOME, LOGNAME, PATH, SHELL, TERM and USER.
  const { command, args, env, cwd } = server;
  return new StdioClientTransport({ command, args, env, cwd, stderr: "ignore" });
}

/** The SDK's own timeouts cover its requests, but not its notifications. */
async function within<Result>(
  timeoutMs: number,
  signal: AbortSignal | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  let stop = (): void => {};
  const stopped = new Promise<never>((_, reject) => {
    stop = () => reject(new Error("The server did not answer in time."));
  });

  const timer = setTimeout(stop, timeoutMs);
  signal?.addEventListener("abort", stop);

  try {
    return await Promise.race([work(), stopped]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

async function listTools(client: Client): Promise<McpTool[]> {
  const tools: McpTool[] = [];
  let cursor: string | undefined;

  for (let pages = 0; pages < MOST_PAGES; pages += 1) {
    const page = await client.listTools({ cursor });

    for (const { name, description = "", inputSchema, annotations } of page.tools) {
      // Some providers refuse `$schema`, or an object without `properties`.
      const { $schema: _, ...schema } = inputSchema;
      const parameters = { properties: {}, ...schema };
      tools.push({ name, description, parameters, readOnly: annotations?.readOnlyHint === true });
    }

    cursor = page.nextCursor;
    if (!cursor) break;
  }
  return tools;
}

async function call(
  client: Client,
  name: string,
  input: Record<string, unknown>,
  signal: AbortSignal,
): ReturnType<McpConnection["call"]> {
  const { content, structuredContent, isError } = await client.request(
    { method: "tools/call", params: { name, arguments: input } },
    CallToolResultSchema,
    { signal, timeout: CALL_TIMEOUT_MS },
  );

  const text = content.map(textOf).join("\n") || (JSON.stringify(structuredContent) ?? "");
  return { failed: isError === true, text };
}

function textOf(block: ContentBlock): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "resource_link":
      return `${block.name}: ${block.uri}`;
    case "resource":
      return "text" in block.resource ? block.resource.text : "[binary content, not shown]";
    case "image":
    case "audio":
      return `[${block.type}, not shown]`;
  }
}
