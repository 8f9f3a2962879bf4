// The report as plain text.
import { describeStep } from "../../domain/ci-step.js";
import type { CommandRecord, Evidence } from "../../domain/evidence.js";
import type { Outcome } from "../../domain/outcome.js";
import type { Criterion } from "../../domain/task.js";
import { keepEnds, stripAnsi } from "../../text/truncate.js";
import { duration, lines, listSome, paragraphs } from "../../text/words.js";
import { type Assessment, assessOutcome } from "./assessment.js";
import { type Alarms, alarmRows, alarmTitle, concerns } from "./finding-words.js";
import { headlines, provenCaveat } from "./headline.js";
import { disagreementTitle, disputeLines, independentTally, testerCost } from "./independent.js";
import {
  criterionResult,
  PROOF_WORDS,
  resultWords,
  roleWords,
  shownCriteria,
} from "./proof-words.js";
import { costWords, shortfall } from "./wording.js";

const LOG_ROOM = 3000;

/** The report of `forge run`. */
export function terminalReport(
  outcome: Outcome,
  branch: string | undefined,
  patchFile?: string,
): string {
  const { ending, work, plan, account, spent, model } = outcome;
  const assessment = assessOutcome(outcome);

  const report = paragraphs(
    shortfall(outcome),
    work ? evidenceText(assessment) : !patchFile && "No change was made.",
    ending.kind === "failed" && ending.log && logBlock(ending.log),
    !work && block("Worth a look", concerns(assessment)),
    block("Plan", plan && [plan.summary]),
    block(
      "Changed files",
      work?.changes.map((it) => `${it.path} ${it.status} (+${it.linesAdded} -${it.linesRemoved})`),
    ),
    block("The model's account (Forge has not checked it)", account ? [account] : []),
    lines(
      `${costWords(spent)}, with ${model}.`,
      testerCost(outcome.independent),
      branch && `Branch: ${branch}`,
      patchFile &&
        `Patch, to apply on ${branch ? "that branch" : "the starting commit"}: ${patchFile}`,
    ),
  );

  // A model's text must not be able to drive the terminal.
  return stripAnsi(report);
}

/** What Forge measured of a commit. */
export function evidenceText(assessment: Assessment): string {
  const { evidence, independent } = assessment;
  const { results = [], changedTests = [] } = evidence ?? {};

  const report = paragraphs(
    block(disagreementTitle(independent), disputeLines(independent)),
    alarmText(assessment),
    lines(
      ...headlines(assessment).map(({ title, explanation }) => `${title}. ${explanation}`),
      independentTally(independent),
    ),
    block(
      "Acceptance criteria",
      shownCriteria(assessment).map((it) => criterionLine(it, evidence)),
    ),
    block(
      "Changed tests",
      changedTests.map(
        ({ name, path, verdict, reason }) =>
          `${path ? `${path}: ` : ""}${name}: ${PROOF_WORDS[verdict]}${reason ? ` (${reason})` : ""}`,
      ),
    ),
    provenCaveat(assessment),
    block("Worth a look", concerns(assessment)),
    block(
      "Checks that Forge ran",
      results.map(
        (it) =>
          `${it.after.command}${roleWords(it)}: ${resultWords(it)}, ${duration(it.after.durationMs)}`,
      ),
    ),
    block("Steps of CI that Forge did not run", evidence?.stepsNotRun?.map(describeStep)),
    ...results.filter(({ verdict }) => verdict === "failed").map(({ after }) => logBlock(after)),
  );
  return stripAnsi(report);
}

export function alarmText(alarms: Alarms): string {
  return block(alarmTitle(alarms), alarmRows(alarms));
}

function criterionLine(criterion: Criterion, evidence: Evidence | undefined): string {
  const { id, text, check } = criterion;
  const { verdict, reason, tests, before, after } = criterionResult(criterion, evidence);
  const detail = reason ?? listSome(tests, 3);

  return lines(
    `${id} ${text}: ${PROOF_WORDS[verdict]}${detail ? ` (${detail})` : ""}`,
    check && `   ${check}: ${before} before, ${after} after`,
  );
}

export function logBlock({ command, output }: CommandRecord): string {
  return block(`Output of ${command}`, [keepEnds(output, LOG_ROOM)]);
}

function block(title: string, rows: readonly string[] | undefined): string {
  return rows?.length ? `${title}\n${rows.join("\n").replace(/^/gm, "  ")}` : "";
}
