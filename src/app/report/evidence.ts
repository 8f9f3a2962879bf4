// What Forge measured, as Markdown.
import { describeStep } from "../../domain/ci-step.js";
import type { CommandRecord, Evidence } from "../../domain/evidence.js";
import type { Criterion } from "../../domain/task.js";
import { clip, keepEnds } from "../../text/truncate.js";
import { count, duration, paragraphs } from "../../text/words.js";
import type { Assessment } from "./assessment.js";
import { type Alarms, alarmsByReason, alarmTitle, concerns } from "./finding-words.js";
import { type Headline, headlines, provenCaveat } from "./headline.js";
import { disagreementWarning, independentSection } from "./independent.js";
import { codeCell, fenced } from "./inert.js";
import {
  type CriterionResult,
  criterionResult,
  PROOF_WORDS,
  resultWords,
  roleWords,
  shownCriteria,
} from "./proof-words.js";
import { fitted, folded, line, list, section, table } from "./sections.js";

const LOG_ROOM = 9000;
const MOST_LOGS = 3;
const MOST_STEPS = 15;
/** Room for a finding or a reason that names many tests, files or exports. */
const FINDING_ROOM = 1500;

/** The whole report on a commit. It holds none of the model's words but its stated reasons. */
export function evidenceReport(assessment: Assessment): string {
  return paragraphs(warnings(assessment), headline(assessment), measurements(assessment));
}

/** What heads a report: all that a person must look at before the change counts as a success. */
export function warnings(assessment: Assessment): string {
  return paragraphs(disagreementWarning(assessment), alarmWarning(assessment));
}

export function alarmWarning(alarms: Alarms): string {
  const rows = [...alarmsByReason(alarms)].flatMap(([reason, findings]) =>
    findings.map((finding, index) => {
      const isExplained = reason && index === findings.length - 1;
      const why = isExplained ? `<br>*The model's reason:* ${line(reason, 500)}` : "";
      return line(finding, FINDING_ROOM) + why;
    }),
  );
  if (rows.length === 0) return "";

  return `[!WARNING]\n**${alarmTitle(alarms)}.**\n${list(rows)}`.replace(/^/gm, "> ");
}

export function headline(assessment: Assessment): string {
  return paragraphs(...headlines(assessment).map(verdictLine));
}

export function verdictLine({ title, explanation }: Headline): string {
  return `**${title}.** ${line(explanation, 2 * FINDING_ROOM)}`;
}

/** Each verdict, what to look at, and the folded commands and logs. */
export function measurements(assessment: Assessment): string {
  return paragraphs(
    verdictTables(assessment),
    concernsSection(assessment),
    independentSection(assessment),
    checksFold(assessment),
    notRunFold(assessment),
  );
}

function verdictTables(assessment: Assessment): string {
  const { evidence } = assessment;
  const caveat = provenCaveat(assessment);

  const criteria = shownCriteria(assessment).map((criterion) => [
    criterion.id,
    criterionCell(criterion),
    verdictCell(criterionResult(criterion, evidence)),
  ]);
  const tests = (evidence?.changedTests ?? []).map(({ name, path, verdict, reason }) => [
    codeCell(clip(name, 200)),
    path ? codeCell(clip(path, 200)) : "",
    verdictCell({ verdict, reason, tests: [] }),
  ]);

  return paragraphs(
    table(["", "Criterion", "Verdict"], criteria),
    table(["Changed test", "File", "Verdict"], tests),
    caveat && `<sub>${caveat}</sub>`,
  );
}

export function criterionCell({ text, origin }: Criterion): string {
  return line(text) + (origin === "agent" ? " *(added by Forge)*" : "");
}

function verdictCell(result: Pick<CriterionResult, "verdict" | "reason" | "tests">): string {
  const { verdict, reason, tests } = result;
  const [first, ...others] = tests;
  const words = verdict === "proven" ? "**proven**" : PROOF_WORDS[verdict];
  if (reason) return `${words}: ${line(reason)}`;
  if (!first) return words;

  const named = codeCell(clip(first, 100)) + (others.length ? ` and ${others.length} more` : "");
  return verdict === "proven" ? `${words} by ${named}` : `${words}: ${named}`;
}

export function concernsSection(assessment: Assessment): string {
  return section("Worth a look", list(concerns(assessment).map((it) => line(it, FINDING_ROOM))));
}

function checksFold(assessment: Assessment): string {
  const { evidence } = assessment;
  const checks = checksTable(evidence);

  const comparisons = shownCriteria(assessment).flatMap((criterion) => {
    const { verdict, before, after } = criterionResult(criterion, evidence);
    const { id, check } = criterion;
    return check ? [[id, commandCell(check), before, after, PROOF_WORDS[verdict]]] : [];
  });
  const details = paragraphs(
    checks,
    table(["", "Check", "Before", "After", "Verdict"], comparisons),
    ...redLogs(evidence),
  );
  return checks && folded("Checks that Forge ran", details);
}

/** A cell has one line, in which a script's would run together. */
function commandCell(command: string): string {
  return codeCell(clip(command.trim().replace(/\s*\n\s*/g, " ↵ "), 300));
}

function notRunFold({ evidence }: Assessment): string {
  const steps = evidence?.stepsNotRun ?? [];
  if (steps.length === 0) return "";

  const rows = steps.slice(0, MOST_STEPS).map((step) => line(describeStep(step), 250));
  const more = steps.length > MOST_STEPS && "`forge doctor --repo` lists the rest.";
  return folded(
    `Forge did not run ${count(steps.length, "step")} of CI`,
    paragraphs(list(rows), more),
  );
}

function redLogs(evidence: Evidence | undefined): string[] {
  const red = (evidence?.proofs ?? []).flatMap(({ before }) =>
    before?.output && before.status !== "passed" ? before : [],
  );
  const shown = [...new Map(red.map((it) => [it.command, it])).values()].slice(0, MOST_LOGS);

  return shown.map((it) =>
    commandLog(it, LOG_ROOM / 2 / shown.length, "Output without the change"),
  );
}

export function checksTable(evidence: Evidence | undefined): string {
  const results = evidence?.results ?? [];
  const failures = results.filter(({ verdict }) => verdict !== "passed").slice(0, MOST_LOGS);

  const rows = results.map((result) => [
    commandCell(result.after.command) + roleWords(result),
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
