// What `forge run` and `forge eval` share.
import { existsSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type McpSettings, readMcpSettings } from "../../config/mcp.js";
import { type ModelSettings, parseModelSettings } from "../../config/model.js";
import { parseWorkSettings, type WorkSettings } from "../../config/operator.js";
import { UserError } from "../../domain/errors.js";
import { NO_SANDBOX_WARNING, prepareMachine } from "../../project/machine.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { createRedactor } from "../../text/redact.js";

export interface LocalSettings {
  work: WorkSettings;
  mcp: McpSettings;
  redact(text: string): string;
}

/**
 * From the environment alone. A `.env` in the target repository could turn the sandbox off, or send
 * the model's key elsewhere.
 */
export function readLocalSettings(model: ModelSettings | undefined): LocalSettings {
  const work = parseWorkSettings(process.env);
  const mcp = readMcpSettings(process.env);
  const key = model?.apiKey ?? "";

  return { work, mcp, redact: createRedactor([key, ...mcp.secrets]).redact };
}

/** Whoever has just run `forge setup` expects its `.env` to count, and is told that it does not. */
export function readLocalModel(): ModelSettings {
  try {
    return parseModelSettings(process.env);
  } catch (error) {
    if (!(error instanceof UserError && existsSync(".env"))) throw error;
    throw new UserError(`${error.message} This command does not read .env: export the settings.`);
  }
}

/** The caller removes `scratch`. No command can see it, nor any of `privatePaths`. */
export async function prepareLocalMachine(
  { work, mcp }: LocalSettings,
  privatePaths: readonly string[] = [],
): Promise<{ sandbox: Sandbox; scratch: string }> {
  const sandbox = await prepareMachine(work, process.env, [...mcp.files, ...privatePaths]);
  if (sandbox.kind === "none") console.error(NO_SANDBOX_WARNING);

  // A folder of its own, which a server that shares the data directory will not sweep.
  return { sandbox, scratch: await mkdtemp(join(work.dataDir, "local-")) };
}

/** What a repository's set-up installed is kept for its next local command. */
export function localCache({ work }: LocalSettings, root: string): { dir: string; owner: string } {
  return { dir: resolve(work.dataDir, "cache"), owner: `local:${root}` };
}
