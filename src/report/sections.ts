// The parts of Forge's Markdown. Each is bounded, so that together they fit GitHub's limit.
import type { FileChange } from "../core/change.js";
import type { CommandRecord, Evidence } from "../core/evidence.js";
import type { Outcome } from "../core/outcome.js";
import type { Plan } from "../core/plan.js";
import type { Criterion } from "../core/task.js";
import { clip, keepEnds } from "../core/truncate.js";
import { bullets, count, duration, lines, paragraphs } from "../core/words.js";
import { code, codeCell, fenced, inertBlock, inertLine } from "./inert.js";
import {
  answerWords,
  concerns,
  criterionWords,
  resultWords,
  roleWords,
  verdictOf,
} from "./wording.js";

const LIST_ROOM = 6000;
const LOG_ROOM = 9000;
const MOST_ACCOUNTS = 6;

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

export function redefinitionWarning(evidence: Evidence | undefined): string {
  if (!evidence?.redefinitions.length) return "";

  const notices = list(evidence.redefinitions.map((notice) => line(notice, 500)));
  return `[!WARNING]\n**This change alters the checks that judge it.**\n${notices}`.replace(
    /^/gm,
    "> ",
  );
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
    ...(results
      ? [
          criterionWords(criterion, results.work?.evidence) +
            answerWords(criterion, results.answers),
        ]
      : []),
  ]);

  const header = ["", "Criterion", "Check", ...(results ? ["Result"] : [])];
  return section("Acceptance criteria", table(header, rows));
}

export function checksTable(evidence: Evidence | undefined): string {
  const results = evidence?.results ?? [];
  const failures = results.filter(({ verdict }) => verdict !== "passed").slice(0, 3);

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

export function commandLog({ command, output }: CommandRecord, room = LOG_ROOM): string {
  const log = (most: number): string =>
    fenced(`$ ${clip(command, Math.min(most, 300))}\n${keepEnds(output, most)}`, "text");

  return folded("Output", fitted(Math.floor(room), log));
}

export function concernsSection(outcome: Outcome): string {
  const reasons =
    outcome.work?.commits.flatMap(({ acceptedBecause }) => acceptedBecause ?? []) ?? [];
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

  return section("The model's account (Forge has not checked it)", ...quotes);
}
