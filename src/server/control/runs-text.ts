// What `forge runs` prints.
import { z } from "zod";
import { assessEvidence } from "../../app/report/assessment.js";
import { evidenceText, terminalReport } from "../../app/report/terminal.js";
import { UserError } from "../../domain/errors.js";
import { FLOWS } from "../../domain/flow.js";
import { LISTED_STATES } from "../../domain/run-status.js";
import { describeCriterion } from "../../domain/task.js";
import { getRun, type Run } from "../../store/queries/runs.js";
import { clip, stripAnsi } from "../../text/truncate.js";
import { count, firstLine, lines, paragraphs, titledList } from "../../text/words.js";
import type { Parts } from "../dashboard/views/parts.js";
import { createRunLister, type ListedRun } from "../dashboard/views/run-list.js";
import {
  asJsonLines,
  listRunRows,
  type RunView,
  readTrace,
  viewRun,
} from "../dashboard/views/run-view.js";
import { ago, costOf, elapsed, stateBadge, type Tone } from "../dashboard/views/run-words.js";

export const listRequestSchema = z.object({
  repository: z.string().optional(),
  state: z.enum(LISTED_STATES).optional(),
  limit: z.number(),
  json: z.boolean(),
  /** The asking terminal decides, since the server may have none. */
  colour: z.boolean(),
});

const HEADINGS = ["RUN", "STATE", "WHERE", "KIND", "COST", "ASKED", "GOAL"];
const GOAL_LENGTH = 60;
const COLOUR_CODES: Record<Tone, number> = { good: 32, bad: 31, warn: 33, busy: 36, plain: 39 };

export async function listRunsText(
  parts: Parts,
  { json, colour, ...filter }: z.infer<typeof listRequestSchema>,
): Promise<string> {
  if (json) return JSON.stringify(await listRunRows(parts, filter), null, 2);

  const runs = await createRunLister(parts)(filter);
  if (runs.length > 0) return table(runs, colour);

  return filter.repository || filter.state
    ? "No runs match."
    : 'No runs yet. The label "forge" on an issue starts one.';
}

export async function showRunText(parts: Parts, id: string, json: boolean): Promise<string> {
  const run = await viewRun(parts, await findRun(parts, id));
  return json ? JSON.stringify(run, null, 2) : stripAnsi(describe(run));
}

export async function traceText(parts: Parts, id: string): Promise<string> {
  return asJsonLines(await readTrace(parts, await findRun(parts, id)));
}

async function findRun({ store }: Parts, id: string): Promise<Run> {
  const run = await getRun(store.db, id);
  if (!run) throw new UserError(`There is no run ${id}. "forge runs" lists them.`);
  return run;
}

function table(runs: ListedRun[], colour: boolean): string {
  const rows = [HEADINGS, ...runs.map(cellsOf)];
  const widths = HEADINGS.map((_, at) => Math.max(...rows.map((row) => row[at]?.length ?? 0)));

  function line(cells: string[], run?: ListedRun): string {
    const [id, state, ...rest] = cells.map((cell, at) => cell.padEnd(widths[at] ?? 0));
    const code = colour && run && COLOUR_CODES[run.badge.tone];

    return [id, code ? `\x1b[${code}m${state}\x1b[39m` : state, ...rest].join("  ").trimEnd();
  }

  return lines(line(HEADINGS), ...runs.map((run) => line(cellsOf(run), run)));
}

function cellsOf(run: ListedRun): string[] {
  return [
    run.id,
    run.badge.label,
    `${run.repository}#${run.subject}`,
    FLOWS[run.kind].title,
    costOf(run),
    ago(run.createdAt),
    clip(firstLine(stripAnsi(run.goal)), GOAL_LENGTH),
  ];
}

function describe(run: RunView): string {
  const { id, goal, repository, subject, requester, branch, outcome } = run;

  return paragraphs(
    lines(
      goal,
      `Run ${id}: ${stateBadge(run).label}. ${run.stopReason ?? ""}`.trimEnd(),
      `${FLOWS[run.kind].title} ${repository}#${subject}, for ${requester}, ${ago(run.createdAt)}`,
      run.pullUrl ?? run.url,
    ),
    outcome ? terminalReport(outcome, branch) : progress(run),
  );
}

function progress(run: RunView): string {
  const { kind, evidence, waiting, plan, criteria, steps } = run;
  if (kind === "verify") return evidence ? evidenceText(assessEvidence(evidence)) : "";

  return paragraphs(
    waiting && `It waits for a maintainer (${waiting.stage}): ${waiting.summary}`,
    plan && `Plan: ${plan.summary}`,
    titledList("Acceptance criteria", criteria.map(describeCriterion)),
    `Cost: ${costOf(run)}, ${count(steps, "step")}, ${elapsed(run)}`,
  );
}
