// Two results side by side, over the tasks that both have. Pure.
import { stripAnsi } from "../text/truncate.js";
import { count, lines, listSome, paragraphs, shortSha, titledList } from "../text/words.js";
import {
  columns,
  resultWords,
  shortTitle,
  spendingCells,
  type Totals,
  totalsOf,
} from "./report.js";
import { type Results, settingsThatDiffer, type TaskResult } from "./results.js";

const SPENDING_ROWS = ["Cost", "Tokens", "Steps", "Time"];

export interface Comparison {
  settings: { name: string; a: string; b: string }[];
  tasks: { commit: string; a: TaskResult; b: TaskResult }[];
  totals: { a: Totals; b: Totals };
  /** The commits that only one side has judged. No total counts them. */
  only: { a: string[]; b: string[] };
}

export function compare(a: Results, b: Results): Comparison {
  const tasks = a.tasks.flatMap((one) => {
    const other = b.tasks.find(({ commit }) => commit === one.commit);
    return other ? [{ commit: one.commit, a: one, b: other }] : [];
  });
  const unshared = (results: Results): string[] =>
    results.tasks.map(({ commit }) => commit).filter((id) => !tasks.some((it) => it.commit === id));

  return {
    settings: settingsThatDiffer(a.settings, b.settings).map(({ name, one, other }) => ({
      name,
      a: one,
      b: other,
    })),
    tasks,
    totals: { a: totalsOf(tasks.map((it) => it.a)), b: totalsOf(tasks.map((it) => it.b)) },
    only: { a: unshared(a), b: unshared(b) },
  };
}

export function comparisonReport(names: { a: string; b: string }, comparison: Comparison): string {
  const { settings, tasks, totals, only } = comparison;
  const reworded = tasks.filter(({ a, b }) => a.textDigest !== b.textDigest).map((it) => it.commit);
  const listed = (what: string, commits: readonly string[]): string | false =>
    commits.length > 0 && `${what}: ${listSome(commits.map(shortSha))}.`;

  const report = paragraphs(
    lines(`A: ${names.a}`, `B: ${names.b}`),
    titledList(
      "Settings that differ:",
      settings.map(({ name, a, b }) => `${name}: ${a} in A, ${b} in B`),
    ),
    ...(tasks.length > 0
      ? [taskTable(tasks), totalsTable(totals)]
      : ["The two have no task in common."]),
    lines(
      listed("With another text in B", reworded),
      listed("Only in A, and not counted", only.a),
      listed("Only in B, and not counted", only.b),
    ),
  );
  return stripAnsi(report);
}

function taskTable(tasks: Comparison["tasks"]): string {
  const rows = tasks.map(({ commit, a, b }) => {
    const [one, other] = [spendingCells(a.spent), spendingCells(b.spent)];
    const change = a.solved === b.solved ? "" : b.solved ? "gained" : "lost";
    const [cost = "", , steps = ""] = one.map((cell, at) => `${cell} / ${other[at]}`);

    return [
      shortSha(commit),
      resultWords(a),
      resultWords(b),
      change,
      cost,
      steps,
      shortTitle(a.title),
    ];
  });

  return columns([["COMMIT", "A", "B", "CHANGE", "COST A / B", "STEPS A / B", "TASK"], ...rows]);
}

function totalsTable({ a, b }: Comparison["totals"]): string {
  const row = (name: string, cell: (totals: Totals) => unknown): string[] => [
    name,
    String(cell(a)),
    String(cell(b)),
  ];

  return columns([
    [`Over ${count(a.tasks, "task")}`, "A", "B"],
    row("Solved", (it) => it.solved),
    row('"Proven", but not solved', (it) => `${it.falselyProven} of ${it.proven}`),
    row('"Verified", but not solved', (it) => `${it.falselyVerified} of ${it.verified}`),
    ...SPENDING_ROWS.map((name, at) => row(name, (it) => spendingCells(it.spent)[at])),
  ]);
}
