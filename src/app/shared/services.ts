import type { Logger } from "pino";
import type { McpSettings } from "../../config/mcp.js";
import type { AppSettings } from "../../config/operator.js";
import type { Model } from "../../domain/model.js";
import type { GitHubApp } from "../../github/app.js";
import type { Mapper } from "../../repomap/mapper.js";
import type { Store } from "../../store/open.js";
import type { Redactor } from "../../text/redact.js";
import type { Workspaces } from "../../workspace/open.js";

/** The parts that a worker process builds once. */
export interface Services {
  settings: Pick<
    AppSettings,
    | "allowedOwners"
    | "publicUrl"
    | "dailyBudgetUsd"
    | "runsPerPull"
    | "verificationsPerAuthor"
    | "retentionDays"
    | "diskBudgetGb"
    | "runDiskGb"
  >;
  dataDir: string;
  store: Store;
  github: GitHubApp;
  workspaces: Workspaces;
  model: Model;
  mcpServers?: McpSettings["servers"];
  mapper: Mapper;
  redactor: Redactor;
  log: Logger;
}
