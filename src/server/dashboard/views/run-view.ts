// A run as the pages and `forge runs` show it. All text has passed the redactor.
import { z } from "zod";
import type { RunEvent } from "../../../domain/events.js";
import type { Evidence } from "../../../domain/evidence.js";
import { FLOWS } from "../../../domain/flow.js";
import type { Outcome, ReviewRequest } from "../../../domain/outcome.js";
import type { Commit, Plan } from "../../../domain/plan.js";
import { foldEvents } from "../../../domain/run-fold.js";
import { currentCriteria, headOf } from "../../../domain/run-state.js";
import { type Criterion, taskSchema } from "../../../domain/task.js";
import { titleInOldGoal } from "../../../domain/upgrade.js";
import { readEvents } from "../../../store/log/event-log.js";
import type { Store } from "../../../store/open.js";
import { readAttachment } from "../../../store/queries/attachments.js";
import { readMilestones, type Totals, totalsOf } from "../../../store/queries/run-views.js";
import { listRuns, type Run, type RunFilter } from "../../../store/queries/runs.js";
import { type Parts, redacted } from "./parts.js";

export type RunRow = Omit<Run, "request" | "ordinal"> &
  Totals & {
    goal: string;
    /** What people call it. */
    title: string;
    /** Of the issue or pull request. */
    url?: string;
    /** Of the repository. */
    webUrl?: string;
    /** Whether `subject` is a pull request. */
    isOnPull: boolean;
  };

export interface RunView extends RunRow {
  plan?: Plan;
  criteria: Criterion[];
  /** Only if it is about the newest commit. */
  evidence?: Evidence;
  commits: Commit[];
  waiting?: ReviewRequest;
  outcome?: Outcome;
  pullUrl?: string;
  /** The commit that it pushed to its branch. Work that was set aside has none. */
  pushed?: string;
  hasPatch: boolean;
  diff?: string;
}

const NOTHING_SPENT: Totals = { steps: 0, unpricedSteps: 0, tokens: 0, usd: 0 };

/** Less than the whole request, so that a run stays readable whatever version stored it. */
const requestSchema = z.object({
  task: taskSchema.pick({ goal: true, title: true, criteria: true }),
  repository: z.object({ webUrl: z.string() }),
  trigger: z.object({ issue: z.unknown().optional() }).optional(),
});

export async function listRunRows(parts: Parts, filter: RunFilter): Promise<RunRow[]> {
  return rowsOf(parts, await listRuns(parts.store.db, filter));
}

export async function rowsOf({ store, redactor }: Parts, runs: Run[]): Promise<RunRow[]> {
  const ids = runs.map(({ id }) => id);
  const totals = await totalsOf(store.db, ids);

  return runs.map((run) => redacted(redactor, rowOf(run, totals)));
}

export async function viewRun(parts: Parts, run: Run): Promise<RunView> {
  const events = await readMilestones(parts.store.db, run.id);
  const view = await viewOf(parts, run, events);
  const diff = view.waiting?.diff ?? (await committedDiff(parts.store, run, events));

  return { ...view, diff: redacted(parts.redactor, diff) };
}

export async function viewRunWithoutDiff(parts: Parts, run: Run): Promise<RunView> {
  return viewOf(parts, run, await readMilestones(parts.store.db, run.id));
}

async function viewOf({ store, redactor }: Parts, run: Run, events: RunEvent[]): Promise<RunView> {
  const state = foldEvents(events);
  const asked = requestSchema.safeParse(run.request).data?.task.criteria ?? [];
  const waiting = run.state === "finished" ? undefined : state?.waiting;

  return redacted(redactor, {
    ...rowOf(run, await totalsOf(store.db, [run.id])),
    plan: state?.plan,
    criteria: state ? currentCriteria(state) : asked,
    evidence: state && state.evidence?.commit === headOf(state).sha ? state.evidence : undefined,
    commits: state?.commits ?? [],
    waiting,
    outcome: state?.outcome,
    pullUrl: events.findLast((event) => event.type === "published")?.url,
    pushed: state?.pushed?.branch === run.branch ? state.pushed.commit : undefined,
    hasPatch: events.some(({ type }) => type === "patch_saved"),
  });
}

export async function readTrace({ store, redactor }: Parts, run: Run): Promise<RunEvent[]> {
  return redacted(redactor, await readEvents(store.db, run.id));
}

export function asJsonLines(events: readonly RunEvent[]): string {
  return events.map((event) => `${JSON.stringify(event)}\n`).join("");
}

/** Byte for byte, or it would not apply. It holds only commits, which may not add a secret. */
export async function readPatch(store: Store, run: Run): Promise<Buffer | undefined> {
  const events = await readMilestones(store.db, run.id);
  const name = events.findLast((event) => event.type === "patch_saved")?.patch;

  return name ? store.transaction((tx) => readAttachment(tx, run.id, name)) : undefined;
}

async function committedDiff(
  store: Store,
  run: Run,
  events: RunEvent[],
): Promise<string | undefined> {
  const name = events.findLast((event) => event.type === "committed")?.diff;
  if (!name) return undefined;

  return (await store.transaction((tx) => readAttachment(tx, run.id, name)))?.toString();
}

function rowOf({ request, ordinal: _ordinal, ...run }: Run, totals: Map<string, Totals>): RunRow {
  const asked = requestSchema.safeParse(request).data;
  const isOnPull = run.kind === "ask" ? !asked?.trigger?.issue : FLOWS[run.kind].subject === "pull";
  const path = `${isOnPull ? "pull" : "issues"}/${run.subject}`;
  const { goal = run.branch, title } = asked?.task ?? {};

  return {
    ...run,
    goal,
    title: title ?? titleInOldGoal(run.kind, goal) ?? goal,
    url: asked && `${asked.repository.webUrl}/${path}`,
    webUrl: asked?.repository.webUrl,
    isOnPull,
    ...(totals.get(run.id) ?? NOTHING_SPENT),
  };
}
