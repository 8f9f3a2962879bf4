import { type HouseRules, readHouseRules } from "../changes/house-rules.js";
import { createPolicy, type Policy } from "../changes/policy.js";
import type { McpSettings } from "../config/mcp.js";
import type { RepositoryConfig } from "../config/repository.js";
import type { Memory } from "../core/memory-port.js";
import type { Model } from "../core/model.js";
import type { Inbox } from "../core/ports.js";
import type { Recorder } from "../core/recorder.js";
import { decodeText } from "../core/text-file.js";
import type { Mapper } from "../repomap/mapper.js";
import { beforeForge } from "../verify/before-forge.js";
import { findProject, type Project } from "../verify/project.js";
import type { Checkout, Donor, History, TreeEntry, Workspace } from "../workspace/workspace.js";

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
}

/** A session whose set-up has succeeded. */
export interface WorkingSession extends Session {
  pristine: Donor;
  /** The agent's. */
  checkout: Checkout;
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
