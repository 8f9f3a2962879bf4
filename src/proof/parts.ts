// What `verify` works with, and how to get it.
import type { RepositoryConfig } from "../config/repository.js";
import type { CheckResult } from "../domain/evidence.js";
import type { CommandContext } from "../project/command.js";
import type { EnvironmentContext } from "../project/context.js";
import { findProject, type Project } from "../project/project.js";
import { type SetUpFailure, type SetUpOptions, setUp } from "../project/set-up.js";
import type { Checkout, Workspace } from "../workspace/workspace.js";
import type { Measured } from "./failures.js";

/** A command's run before any of the work. */
export interface BaseRun extends Measured {
  /** What ran before it in its checkout. */
  earlier: string[];
  /** The tracked files that it changed. */
  rewritten: string[];
  /** It is the merged result of two runs or more. */
  isRepeated?: boolean;
}

/** Results from before the change, by command. One store serves one commit. */
export interface BaselineStore {
  find(command: string): Promise<BaseRun | undefined>;
  keep(run: BaseRun): Promise<void>;
  /** For a store that fills itself: resolves once it has stopped, with `commands` if it can. */
  settle?(commands: readonly string[], signal: AbortSignal): Promise<void>;
}

export interface Verifier extends EnvironmentContext {
  config: Pick<RepositoryConfig, "proof">;
  /** Without one, each verification measures what it needs anew. */
  baselineStore?: BaselineStore;
  /** Disposes of a checkout, in the place of waiting for that. */
  discard?(checkout: Checkout): void;
  /** Called as a check starts. The next one waits for it. */
  onCheck?(role: CheckResult["role"], result: Promise<CheckResult>): Promise<void>;
}

export interface PartsRequest extends CommandContext, SetUpOptions {
  workspace: Workspace;
  /** It names the commands and gets network, so it must hold none of the work to be judged. */
  commit: string;
  config: RepositoryConfig;
  /** For a caller that has already found the project at `commit`. */
  project?: Project;
}

/** Finds the project and sets it up. The parts last as long as the workspace. */
export async function prepareParts(
  request: PartsRequest,
): Promise<{ ok: true; parts: Verifier } | SetUpFailure> {
  const { workspace, commit, config, redact, signal } = request;
  const project = request.project ?? (await findProject(workspace.history, commit, config));
  const context = { workspace, config, project, redact, signal };

  const result = await setUp(context, commit, request);
  if (!result.ok) return result;

  return { ok: true, parts: { ...context, pristine: result.pristine, setUpAt: result.setUpAt } };
}
