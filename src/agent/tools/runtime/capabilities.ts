import type { FeedbackAnswer, ReviewRequest } from "../../../domain/outcome.js";
import type { Commit, CommitPlan, Plan } from "../../../domain/plan.js";
import type { IssueReader } from "../../../domain/ports.js";

/** A capability's "no". `kind` becomes the result's error type, and the model reads `message`. */
export interface Refusal {
  ok: false;
  kind: string;
  message: string;
}

export type Answer<Value> = ({ ok: true } & Value) | Refusal;

export interface PlanProposal {
  summary: string;
  edits: Plan["edits"];
  criteria: { id?: string; text?: string; check?: string }[];
  risks?: string[];
}

export const SUBAGENT_ROLES = ["explore", "review", "implement"] as const;
export type SubagentRole = (typeof SUBAGENT_ROLES)[number];

/** Forge's view of all that the task has changed, as lines for the model. */
export interface ChangeReview {
  paths: string[];
  blockers: string[];
  weakenings: string[];
  /** Weakenings that the task itself asks for. */
  expected: string[];
  risks: string[];
  lessons: string[];
  commands: string[];
}

export interface SymbolPlace {
  path: string;
  line: number;
  /** Where the next definition that is not inside this one begins. */
  nextLine?: number;
}

export interface ShellResult {
  ending: "exited" | "timed_out" | "aborted" | "too_much_output";
  exitCode: number | null;
  output: string;
  /** Why the command's changes to files could not be recorded, if so. */
  warning?: string;
}

/** All that a tool can do. Each tool is handed only the ones that it names. */
export interface Capabilities {
  files: {
    /** The files at or below a path, as paths from the repository's root. */
    list(path: string): Promise<Answer<{ root: string; paths: string[] }>>;
    read(path: string): Promise<Answer<{ path: string; bytes: Buffer }>>;
    search(
      query: string,
      path: string,
      signal: AbortSignal,
    ): Promise<Answer<{ lines: string[]; truncated?: boolean }>>;
  };

  repoMap: {
    /** A file's outline, or a folder's files ranked for `query` (by default, for the task). */
    view(query: string | undefined, path: string): Promise<Answer<{ text: string }>>;
  };

  symbols: {
    /** The definitions of a name, or of `Class.name`, at or below a path. */
    find(name: string, path: string): Promise<Answer<{ places: SymbolPlace[] }>>;
  };

  /** Whole outputs, of which the model was shown a part. */
  outputs: {
    read(name: string): Promise<Buffer | undefined>;
  };

  editor: {
    write(path: string, bytes: Buffer): Promise<Answer<{ created: boolean; warning?: string }>>;
  };

  shell: {
    run(command: string, timeoutMs: number, signal: AbortSignal): Promise<ShellResult>;
  };

  changes: {
    /** All that the task has changed, committed or not. */
    diff(): Promise<Answer<{ diff: string; uncommitted: string[] }>>;
    revert(paths: string[] | undefined): Promise<Answer<{ reverted: string[] }>>;
  };

  planner: {
    propose(
      proposal: PlanProposal,
    ): Promise<Answer<{ plan: Plan; notes: string[]; awaitsApproval: boolean }>>;
  };

  reviewer: {
    review(): Promise<Answer<ChangeReview>>;
  };

  committer: {
    plan(
      message: string,
      paths: string[] | undefined,
    ): Promise<Answer<{ plan: CommitPlan; lessons: string[] }>>;
    commit(
      acceptRisks: string | undefined,
    ): Promise<Answer<{ commit: Commit; remaining: string[] }>>;
  };

  /** A proposal is only a candidate. Nothing here can make a lesson active. */
  memory: {
    read(query: string | undefined): Promise<string[]>;
    propose(proposal: {
      summary: string;
      kind?: string;
      paths?: string[];
      source?: string;
      forbid?: string;
    }): Promise<Answer<object>>;
  };

  journal: {
    note(kind: string, summary: string): void;
  };

  feedback: {
    answer(answer: FeedbackAnswer): Answer<{ unanswered: string[] }>;
  };

  subagents: {
    invoke(
      role: SubagentRole,
      task: string,
      signal: AbortSignal,
    ): Promise<Answer<{ agent: string; report: string }>>;
  };

  branches: {
    open(name: string, signal: AbortSignal): Promise<Answer<object>>;
    finish(action: "adopt" | "discard", reason: string): Promise<Answer<{ paths: string[] }>>;
  };

  issues: IssueReader;

  skills: {
    load(name: string, file?: string): Promise<Answer<{ text: string }>>;
  };

  /** Asking suspends the run. Nothing here can answer. */
  people: {
    ask(stage: ReviewRequest["stage"], summary: string): Promise<Answer<object>>;
  };
}
