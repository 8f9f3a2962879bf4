import type { RunState } from "../../domain/run-state.js";
import type { Criterion } from "../../domain/task.js";
import type { HouseRules } from "../../project/house-rules/house-rules.js";
import type { Surroundings } from "../briefing.js";
import type { Tool } from "../tools/runtime/tool.js";

/** What the model is for in one conversation. Every role runs in the same loop. */
export interface Role {
  /** Begins its agent's name in the log. */
  name: string;
  /** Holds no clock and no run id, so that every run of a repository shares the cached prefix. */
  prompt(rules: HouseRules): string;
  /** Its first message, from its own part of the log and what it may see of the run. */
  briefing(own: RunState, view: View): string;
  /** Chooses among the built-in and MCP tools, and may add its own. */
  tools(available: readonly Tool[]): readonly Tool[];
  startsFrom: Origin;
  sees: readonly Sight[];
  /** It may edit and deliver only once the run has a plan, approved where that is required. */
  needsPlan: boolean;
  gate: Gate;
}

export type Origin =
  /** The run's own checkout, in which only the fixer may write. */
  | "checkout"
  /** A checkout of its own, with the fixer's files as they are now. */
  | "copy"
  /** The files as they were when the run began, in a checkout and a history of its own. */
  | "base";

export type Sight =
  /** The commands that the gate will run. */
  | "checks"
  /** How its files differ from those that its work is judged against. */
  | "diff"
  /** The criteria and checks that the fixer has planned, and its commands' whole outputs. */
  | "plan"
  /** Lessons, and Forge's notes on the checkout and on MCP servers. */
  | "remarks";

/** What ends a role's work. */
export type Gate =
  /** A plain reply, once the work is committed and Forge has verified it. */
  | { kind: "evidence" }
  /** Its first plain reply. */
  | { kind: "reply" }
  /** A call of this tool that succeeds. The role is offered it after its other tools. */
  | { kind: "tool"; tool: Tool };

/** What the role may not see is empty. */
export interface View extends Surroundings {
  /** What the whole run is for. */
  run: { goal: string; criteria: readonly Criterion[] };
}
