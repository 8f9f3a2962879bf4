// The parts of Forge's Markdown. Each is bounded, so that together they fit GitHub's limit.
import type { FileChange } from "../core/change.js";
import type { CommandRecord, Evidence, StatedWeakening } from "../core/evidence.js";
import type { Outcome } from "../core/outcome.js";
import type { Plan } from "../core/plan.js";
import type { Criterion } from "../core/task.js";
import { clip, keepEnds } from "../core/truncate.js";
import { bullets, count, duration, lines, paragraphs } from "../core/words.js";
import { code, codeCell, fenced, inertBlock, inertLine } from "./inert.js";
import { byReason, criterionResult, hunkTally, proofTally } from "./proof-words.js";
import { answerWords, concerns, resultWords, roleWords, verdictOf } from "./wording.js";

const LIST_ROOM = 6000;
const LOG_ROOM = 9000;
const MOST_ACCOUNTS = 6;
const MOST_LOGS = 3;
/** A longer account is folded, so that the report fits one screen. */
const OPEN_ACCOUNT = 700;

/** Escaping makes text longer, so it is the rendered length that must fit. */
export function fitted(room: number, render: (most: number) => string): string {
  for (let most = room; ; most = Math.floor(most * 0.8)) {
    const text = render(most);
    if (text.length <= room || most === 0) return text;
  }
}

export function line(text: string, room = 300): string {
  return fitted(room, (most) => inertLine(clip(text, most)));
}

export function block(text: string, room: number): string {
  return fitted(room, (most) => inertBlock(clip(text, most)));
}

export function quote(text: string, room = 4000): string {
  return fitted(room, (most) => inertBlock(clip(text, most)).replace(/^/gm, "> "));
}

export function folded(summary: string, content: string): string {
  return `<details><summary>${summary}</summary>\n\n${content}\n\n</details>`;
}

export function section(title: string, ...parts: (string | false | undefined)[]): string {
  const content = paragraphs(...parts);
  return content && `### ${title}\n\n${content}`;
}

/** As many rows as fit, and a note of how many did not. */
function bounded(rows: readonly string[], render: (rows: string[]) => string): string {
  let room = LIST_ROOM;
  const shown = rows.filter((row) => {
    room -= row.length + "> - \n".length;
    return room >= 0;
  });

  const more = shown.length < rows.length && `And ${rows.length - shown.length} more.`;
  return paragraphs(shown.length > 0 && render(shown), more);
}

export function list(items: readonly string[]): string {
  return bounded(items, bullets);
}

export function table(header: readonly string[], rows: readonly string[][]): string {
  const row = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  return bounded(rows.map(row), (shown) =>
    lines(row(header), row(header.map(() => "---")), ...shown),
  );
}

export function verdictLine(evidence: Evidence | undefined): string {
  const { title, explanation } = verdictOf(evidence);
  return `**${title}.** ${explanation}`;
}

/** The verdict, and how much is proven. */
export function headline({ work, criteria }: Outcome): string {
  const evidence = work?.evidence;
  const sentences = [verdictLine(evidence), proofTally(criteria, evidence), hunkTally(evidence)];

  return sentences.filter(Boolean).join(" ");
}

/** What heads a report: the ways in which the change asks less of itself than the base did. */
export function weakeningWarning(
  redefinitions: readonly string[] = [],
  weakenings: readonly StatedWeakening[] = [],
): string {
  const explained = [...byReason(weakenings)].flatMap(([reason, findings]) =>
    findings.map((finding, index) => {
      const why = reason ? `*The model's reason:* ${line(reason, 500)}` : "*No reason was given.*";
      return line(finding, 500) + (index === findings.length - 1 ? `<br>${why}` : "");
    }),
  );
  const notices = list([...redefinitions.map((notice) => line(notice, 500)), ...explained]);
  const title = "[!WARNING]\n**This change alters the checks that judge it.**";

  return notices && `${title}\n${notices}`.replace(/^/gm, "> ");
}

/** The criteria, what to look at, and the folded logs. */
export function measurements(outcome: Outcome): string {
  const { work, criteria, answers } = outcome;
  const checks = checksTable(work?.evidence);

  return paragraphs(
    criteriaSection(criteria, work || answers.length > 0 ? outcome : undefined),
    concernsSection(outcome),
    checks && folded("Checks that Forge ran", paragraphs(checks, ...redLogs(work?.evidence))),
  );
}

function redLogs(evidence: Evidence | undefined): string[] {
  const red = (evidence?.proofs ?? [])
    .flatMap(({ before }) => (before?.output && before.status !== "passed" ? before : []))
    .slice(0, MOST_LOGS);

  return red.map((it) => commandLog(it, LOG_ROOM / 2 / red.length, "Output without the change"));
}

export function planText({ summary, edits, risks }: Plan): string {
  return paragraphs(
    block(summary, 2000),
    list(edits.map(({ path, reason }) => `${code(clip(path, 200))}: ${line(reason)}`)),
    risks.length > 0 && `Risks that the model sees: ${line(risks.join(" "), 1500)}`,
  );
}

/** With `results`, each criterion also shows what its check came to. */
export function criteriaSection(
  criteria: readonly Criterion[],
  results?: Pick<Outcome, "work" | "answers">,
): string {
  const rows = criteria.map((criterion) => [
    criterion.id,
    line(criterion.text) + (criterion.origin === "agent" ? " *(added by Forge)*" : ""),
    criterion.check ? codeCell(clip(criterion.check, 300)) : "none",
    ...(results ? resultCells(criterion, results) : []),
  ]);

  const header = ["", "Criterion", "Check", ...(results ? ["Before", "After", "Verdict"] : [])];
  return section("Acceptance criteria", table(header, rows));
}

function resultCells(
  criterion: Criterion,
  { work, answers }: Pick<Outcome, "work" | "answers">,
): string[] {
  const { verdict, reason, tests, before, after } = criterionResult(criterion, work?.evidence);
  const [first, ...others] = tests;
  const named =
    first && codeCell(clip(first, 100)) + (others.length ? ` and ${others.length} more` : "");
  const words = named ? `**${verdict}** by ${named}` : reason ? `${verdict}: ${reason}` : verdict;

  return [before, after, words + answerWords(criterion, answers)];
}

export function checksTable(evidence: Evidence | undefined): string {
  const results = evidence?.results ?? [];
  const failures = results.filter(({ verdict }) => verdict !== "passed").slice(0, MOST_LOGS);

  const rows = results.map((result) => [
    codeCell(clip(result.after.command, 300)) + roleWords(result),
    resultWords(result),
    duration(result.after.durationMs),
  ]);

  return paragraphs(
    table(["Command", "Result", "Time"], rows),
    ...failures.map(({ after }) => commandLog(after, LOG_ROOM / failures.length)),
  );
}

export function commandLog(
  { command, output }: CommandRecord,
  room = LOG_ROOM,
  title = "Output",
): string {
  const log = (most: number): string =>
    fenced(`$ ${clip(command, Math.min(most, 300))}\n${keepEnds(output, most)}`, "text");

  return folded(title, fitted(Math.floor(room), log));
}

export function concernsSection(outcome: Outcome): string {
  const reasons = (outcome.work?.commits ?? [])
    .filter(({ risks }) => risks.some(({ kind }) => kind !== "weakening"))
    .flatMap(({ acceptedBecause }) => acceptedBecause ?? []);
  const found = concerns(outcome);

  return section(
    "Worth a look",
    list(found.map((concern) => line(concern, 500))),
    found.length > 0 &&
      reasons.length > 0 &&
      `The model's reason: ${line([...new Set(reasons)].join(" "), 1000)}`,
  );
}

export function changedFiles(changes: readonly FileChange[]): string {
  const rows = changes.map(({ path, status, binary, linesAdded, linesRemoved }) => {
    const size = binary ? "binary" : `+${linesAdded} −${linesRemoved}`;
    return `${code(clip(path, 200))} ${status} (${size})`;
  });

  return folded(`${count(changes.length, "file")} changed`, list(rows));
}

export function accountSection(...accounts: string[]): string {
  const latest = accounts.filter((text) => text.trim()).slice(-MOST_ACCOUNTS);
  const quotes = latest.map((text) => quote(text, Math.floor(6000 / latest.length)));

  const title = "The model's account (Forge has not checked it)";
  const text = paragraphs(...quotes);
  return text.length > OPEN_ACCOUNT ? folded(title, text) : section(title, text);
}
