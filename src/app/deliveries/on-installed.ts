import type { Logger } from "pino";
import type { RepositoryClient } from "../../github/app.js";
import { ensureLabel } from "../../github/labels.js";
import { readConfigFile } from "../../github/repository.js";
import { parseRepositoryConfig } from "../../project/config.js";

/** Gives a new repository the label that starts work, unless Forge is paused there. */
export async function onInstalled(client: RepositoryClient, log: Logger): Promise<void> {
  const parsed = parseRepositoryConfig((await readConfigFile(client))?.text);
  if (parsed.ok && !parsed.config.enabled) return;

  const label = parsed.ok ? parsed.config.label : parsed.label;
  if (await ensureLabel(client, label)) log.info({ label }, "Created the label");
}
