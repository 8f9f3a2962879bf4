import type { McpSettings } from "../../config/mcp.js";
import type { RepositoryConfig } from "../../config/repository.js";
import { beforeForge } from "../../domain/before-forge.js";
import type { Memory } from "../../domain/memory-port.js";
import type { Model } from "../../domain/model.js";
import type { Inbox, IssueReader } from "../../domain/ports.js";
import type { Recorder } from "../../domain/recorder.js";
import { type HouseRules, readHouseRules } from "../../project/house-rules/house-rules.js";
import { findProject, type Project } from "../../project/project.js";
import type { BaselineStore } from "../../proof/parts.js";
import type { Mapper } from "../../repomap/mapper.js";
import { decodeText } from "../../text/decode.js";
import type {
  Checkout,
  Donor,
  History,
  MissingSubmodule,
  TreeEntry,
  Workspace,
} from "../../workspace/workspace.js";
import { createPolicy, type Policy } from "../policy/policy.js";

const SUBJECTS_READ = 30;

/** What a caller gives a run. None of it says where the task came from or where the log goes. */
export interface RunContext {
  runId: string;
  config: RepositoryConfig;
  recorder: Recorder;
  workspace: Workspace;
  model: Model;
  inbox: Inbox;
  /** Without one, the run has no lessons and no memory tools. */
  memory?: Memory;
  /** Without one, the run has no `read_issue`. */
  issues?: IssueReader;
  /** What the operator declares. `config.mcp` chooses among them. */
  mcpServers?: McpSettings["servers"];
  /** Without one, the run has no repository map. */
  mapper?: Mapper;
  /** The first plan needs a person's approval, whatever `config.approval` says. */
  planFirst?: boolean;
  /** Called after each set-up, so again on a resume, and before the model is asked anything. */
  beforeAgent?(session: WorkingSession): Promise<void>;
  redact(text: string): string;
  /** A `StopRequest` as its reason ends the run with an outcome. Any other reason is thrown. */
  signal: AbortSignal;
}

/** A run, with what was read from the repository at its start. */
export interface Session extends RunContext {
  policy: Policy;
  rules: HouseRules;
  project: Project;
  startFiles: TreeEntry[];
  missingSubmodules: MissingSubmodule[];
  /** The paths in the fixer's plan as it now stands, also for a role that has no plan. */
  plannedPaths(): string[];
}

/** A session whose set-up has succeeded. */
export interface WorkingSession extends Session {
  pristine: Donor;
  setUpAt: string;
  /** The agent's. */
  checkout: Checkout;
  /** The results from before any of the work, once they are being measured. */
  baselineStore?: BaselineStore;
}

export async function openSession(context: RunContext): Promise<Session> {
  const { history } = context.workspace;
  const { start } = context.recorder.state;

  return {
    ...context,
    policy: createPolicy(context.config.protected_paths),
    rules: await houseRulesAt(history, start.rulesCommit),
    // An earlier round must not choose the commands that get network, nor those that judge it.
    project: await findProject(history, beforeForge(start), context.config),
    startFiles: await history.listFiles(start.tree),
    missingSubmodules: await context.workspace.missingSubmodules(start.tree),
    plannedPaths: () => context.recorder.state.plan?.edits.map(({ path }) => path) ?? [],
  };
}

export async function houseRulesAt(history: History, commit: string): Promise<HouseRules> {
  return readHouseRules({
    files: (await history.listFiles(commit)).map(({ path }) => path),
    subjects: await history.subjects(commit, SUBJECTS_READ),
    read: async (path) => {
      const bytes = await history.readFile(commit, path);
      return bytes && decodeText(bytes);
    },
  });
}
