import type { Recorder } from "../../core/recorder.js";
import type { Checkout, Workspace } from "../../workspace/workspace.js";
import type { CommandContext } from "../command.js";
import type { Project } from "../project.js";

export interface EnvironmentContext extends CommandContext {
  recorder: Recorder;
  workspace: Workspace;
  project: Project;
  /** The checkout in which set-up ran. The agent never touches it. */
  pristine: Checkout;
}

/** A new checkout of `commit` with the dependencies that it needs. The caller disposes of it. */
export function freshCheckout(context: EnvironmentContext, commit: string): Promise<Checkout> {
  return context.workspace.checkout(commit, { dependenciesFrom: context.pristine });
}
