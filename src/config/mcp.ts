import { dirname, resolve } from "node:path";
import { z } from "zod";
import { messageOf, UserError } from "../domain/errors.js";
import { type Environment, parseEnvironment } from "./environment.js";
import { absolutePath } from "./paths.js";
import { readTextFile } from "./read-text.js";

const environmentSchema = z.object({
  HOME: z.string().optional(),
  FORGE_MCP_CONFIG: z.string().optional(),
});

export const MCP_VARIABLES = Object.keys(environmentSchema.shape);

const values = z.record(z.string(), z.string()).default({});

const stdioSchema = z.object({
  type: z.literal("stdio").default("stdio"),
  command: z.string("give a command, or a url").min(1),
  args: z.array(z.string()).default([]),
  env: values,
  cwd: z.string().default("."),
});

const httpSchema = z.object({
  type: z
    .enum(["http", "streamable-http"], 'use "http": the older SSE transport is not supported')
    .optional()
    .transform(() => "http" as const),
  url: z.url({ protocol: /^https?$/, error: "use a URL that starts with https:// or http://" }),
  headers: values,
});

const fileSchema = z.object({ mcpServers: z.record(z.string(), z.looseObject({})) });

export type McpServer = z.output<typeof stdioSchema> | z.output<typeof httpSchema>;

export interface McpSettings {
  servers: ReadonlyMap<string, McpServer>;
  /** Values for the redactor. */
  secrets: string[];
  /** What the sandbox must not see. */
  files: string[];
}

/** The servers that the operator declares. A repository can only choose among them, by name. */
export function readMcpSettings(env: Environment): McpSettings {
  const { FORGE_MCP_CONFIG: given, HOME: home } = parseEnvironment(environmentSchema, env);
  if (!given) return { servers: new Map(), secrets: [], files: [] };

  const path = absolutePath(given, home);
  const servers = new Map<string, McpServer>();

  for (const [name, entry] of Object.entries(check(fileSchema, readJson(path), []).mcpServers)) {
    const place = ["mcpServers", name];
    const server =
      "url" in entry ? check(httpSchema, entry, place) : check(stdioSchema, entry, place);

    // Never Forge's own directory: under `forge run` that is the repository, whose files could run.
    servers.set(
      name,
      server.type === "stdio" ? { ...server, cwd: resolve(dirname(path), server.cwd) } : server,
    );
  }

  return { servers, secrets: [...servers.values()].flatMap(secretsOf), files: [path] };
}

function readJson(path: string): unknown {
  try {
    return JSON.parse(readTextFile(path));
  } catch (error) {
    // The parser's own message would quote the file, secrets and all.
    const problem = error instanceof SyntaxError ? `${path} is not JSON.` : messageOf(error);
    throw new UserError(`FORGE_MCP_CONFIG is not valid: ${problem}`);
  }
}

function check<Value>(schema: z.ZodType<Value>, value: unknown, place: string[]): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;

  const [issue] = parsed.error.issues;
  const where = z.core.toDotPath([...place, ...(issue?.path ?? [])]) || "the file";
  throw new UserError(`FORGE_MCP_CONFIG is not valid: ${where}: ${issue?.message}.`);
}

function secretsOf(server: McpServer): string[] {
  if (server.type === "stdio") return Object.values(server.env);

  const { password, searchParams } = new URL(server.url);
  const headers = Object.values(server.headers).map((it) =>
    it.replace(/^(Bearer|Basic|Token) /i, ""),
  );
  return [...headers, password, ...searchParams.values()];
}
