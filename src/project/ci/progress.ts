// The plan for a project's CI, and how far its making has got.
import type { Reason, StepNotRun } from "../../domain/ci-step.js";
import type { DryRun } from "../../ecosystems/shared/ci.js";
import type { Turn } from "./generators.js";
import type { Item } from "./resolve.js";
import type { IsProvided, Source } from "./sources.js";
import type { Job, Values } from "./workflows.js";

export interface CiPlan {
  /** The whole build, with CI's steps that generate or compile. */
  build: string[];
  /** Beyond those that were given. */
  checks: { dir: string; command: string }[];
  /** What set-up must add. */
  install: string[];
  /** Installs dependencies in the versions that the tests have in CI. */
  pins: string[];
  notRun: StepNotRun[];
  /** By the check, for each that is one linter. None for the checks of forge.yml. */
  dryRuns: Map<string, DryRun & { source: string }>;
  /** The job that runs the tests. */
  testJob?: Job;
  env: Values;
}

export interface Given {
  /** What Forge runs in any case. */
  build: readonly string[];
  checks: readonly string[];
  /** forge.yml names the build, so nothing is added to it. */
  isBuildClosed: boolean;
  /** forge.yml names the checks, so none is added. */
  closed: boolean;
  env(detected: Values): Values;
  isProvided: IsProvided;
}

export interface Progress
  extends Omit<CiPlan, "build" | "pins">,
    Pick<Given, "closed" | "isBuildClosed"> {
  generators: ReadonlyMap<Item, Turn>;
  /** What they add to the build, before and after its own commands. */
  first: string[];
  built: string[];
  /** The generators that run already. */
  made: Set<string>;
  /** What was not run so far. */
  gaps: { from: Source; reason: Reason }[];
  suites: Set<string>;
  /** The lines that Forge's own commands reach, whatever it would think of them as steps. */
  reached: ReadonlySet<string>;
  /** Forge's own commands that run a single suite, by that suite. */
  own: ReadonlyMap<string, string>;
}
