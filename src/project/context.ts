import type { Donor, Workspace } from "../workspace/workspace.js";
import type { CommandContext } from "./command.js";
import type { Project } from "./project.js";

export interface EnvironmentContext extends CommandContext {
  workspace: Workspace;
  project: Project;
  /** What set-up left behind. The agent never touches it. */
  pristine: Donor;
  /** The commit that set-up ran on: the only one whose code has had network. */
  setUpAt: string;
}
