// Results in words. Pure.

import { terminalReport } from "../app/report/terminal.js";
import { addSpending, costWords } from "../app/report/wording.js";
import { NOTHING_SPENT, type Spending } from "../domain/outcome.js";
import { clip, stripAnsi } from "../text/truncate.js";
import { count, duration, lines, paragraphs, shortSha, titledList } from "../text/words.js";
import type { Judgement } from "./judge.js";
import type { Entry, Results, SetAside, TaskResult } from "./results.js";
import type { Solution } from "./solve.js";

const TITLE_LENGTH = 60;

export const NEW_NAMES =
  "Its tests do not load without it, so the text must give the names that they use.";

export function ownReleaseWords(folder: string): string {
  return `Set-up installs a release of the project itself, which may hold the fix: ${folder}`;
}

export interface Totals {
  tasks: number;
  solved: number;
  proven: number;
  /** Forge said "proven", and the commit's tests disagree. */
  falselyProven: number;
  verified: number;
  falselyVerified: number;
  spent: Spending;
}

export function totalsOf(tasks: readonly TaskResult[]): Totals {
  const proven = tasks.filter(({ verdict }) => verdict === "proven");
  const verified = tasks.filter((it) => it.verified);

  return {
    tasks: tasks.length,
    solved: tasks.filter(({ solved }) => solved).length,
    proven: proven.length,
    falselyProven: proven.filter(({ solved }) => !solved).length,
    verified: verified.length,
    falselyVerified: verified.filter(({ solved }) => !solved).length,
    spent: tasks.map(({ spent }) => spent).reduce(addSpending, NOTHING_SPENT),
  };
}

export function resultsReport({ tasks, notJudged, passedOver }: Results): string {
  const totals = totalsOf(tasks);
  const rows = tasks.map((it) => [
    shortSha(it.commit),
    `${it.solved ? "yes" : "no"}${it.needsNewNames ? " *" : ""}`,
    it.verdict,
    ...spendingCells(it.spent),
    shortTitle(it.title),
  ]);
  const stops = tasks.flatMap((it) => (it.stopped ? `${shortSha(it.commit)} ${it.stopped}` : []));
  const leaks = tasks.flatMap(({ commit, ownRelease }) =>
    ownRelease ? `${shortSha(commit)} ${ownReleaseWords(ownRelease)}` : [],
  );

  const report = paragraphs(
    tasks.length > 0 &&
      lines(
        columns([["COMMIT", "SOLVED", "FORGE SAID", ...SPENDING_HEADINGS, "TASK"], ...rows]),
        tasks.some((it) => it.needsNewNames) && `* ${NEW_NAMES}`,
      ),
    titledList("Results that may flatter Forge:", leaks),
    titledList("Runs that ended early:", stops),
    titledList("Not judged, and tried again by the same command:", notJudged.map(reasonLine)),
    tasks.length === 0
      ? "No task was judged."
      : lines(
          `Solved: ${totals.solved} of ${count(totals.tasks, "task")}.`,
          claimLine("proven", totals.proven, totals.falselyProven),
          claimLine("verified", totals.verified, totals.falselyVerified),
          `${costWords(totals.spent)}.`,
        ),
    passedOver.length > 0 &&
      `Passed over: ${count(passedOver.length, "commit")}. The result file says why.`,
  );
  return stripAnsi(report);
}

function claimLine(word: string, said: number, wrong: number): string {
  return said === 0
    ? `Forge said "${word}" for no task.`
    : `Forge said "${word}" for ${count(said, "task")}. The commit's tests disagree on ${wrong}.`;
}

/** One task's page: the judge's word, then the report that `forge run` would print. */
export function taskReport(task: TaskResult, solution: Solution, { runs }: Judgement): string {
  const report = paragraphs(
    commitLine(task, resultWords(task)),
    titledList("Failing on the parent commit:", task.failingBefore),
    titledList("Failing with Forge's change:", task.failingAfter),
    ...runs.map(({ record }) => `The judge ran ${record.command}\n${record.output}`),
    "What Forge reported:",
    terminalReport(solution.outcome, undefined),
    solution.leftOver && `What Forge did not commit, and so was not judged:\n${solution.leftOver}`,
  );
  return `${stripAnsi(report)}\n`;
}

export function entryLine(entry: Entry): string {
  if (entry.list === "tasks") return commitLine(entry.value, resultWords(entry.value));

  const what = entry.list === "passedOver" ? "passed over" : "not judged";
  return commitLine(entry.value, `${what}: ${entry.value.reason}`);
}

export function commitLine(
  { commit, title }: Pick<SetAside, "commit" | "title">,
  news: string,
): string {
  return `${shortSha(commit)} ${shortTitle(title)}\n        ${news}`;
}

function reasonLine({ commit, reason }: SetAside): string {
  return `${shortSha(commit)} ${reason}`;
}

export function resultWords({ solved, verdict }: TaskResult): string {
  return `${solved ? "solved" : "not solved"} (${verdict})`;
}

export function shortTitle(title: string): string {
  return clip(title, TITLE_LENGTH);
}

const SPENDING_HEADINGS = ["COST", "TOKENS", "STEPS", "TIME"];

export function spendingCells(spent: Spending): string[] {
  const { usd, steps, unpricedSteps, estimatedSteps } = spent;
  const dollars = `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
  const tokens = (spent.inputTokens + spent.outputTokens).toLocaleString("en-US");

  return [
    unpricedSteps === 0 ? dollars : unpricedSteps === steps ? "unknown" : `${dollars}+`,
    `${estimatedSteps > 0 ? "~" : ""}${tokens}`,
    String(steps),
    duration(spent.activeMs),
  ];
}

export function columns(rows: readonly (readonly string[])[]): string {
  const width = (at: number): number => Math.max(...rows.map((row) => row[at]?.length ?? 0));
  const padded = rows.map((row) => row.map((cell, at) => cell.padEnd(width(at))));

  return lines(...padded.map((row) => row.join("  ").trimEnd()));
}
