import { isAlarm, type Standing } from "../../domain/evidence.js";
import type { Outcome } from "../../domain/outcome.js";
import type { Annotation, FinishedCheck } from "../../github/check-runs.js";
import { clip, stripAnsi } from "../../text/truncate.js";
import { paragraphs } from "../../text/words.js";
import { type Assessment, assessOutcome, standing } from "./assessment.js";
import { evidenceReport } from "./evidence.js";
import { oneLine } from "./headline.js";

/** Ten requests' worth. Nobody reads more, and GitHub limits how much an App may write. */
const MOST_ANNOTATIONS = 500;
const MESSAGE_ROOM = 4000;

const CONCLUSIONS: Record<Standing, FinishedCheck["conclusion"]> = {
  success: "success",
  failure: "failure",
  needs_person: "action_required",
};

/** Only what Forge measured. It is a success only if it is verified and needs no second look. */
export function checkRunOf(assessment: Assessment): FinishedCheck {
  const annotations = annotationsOf(assessment);
  const leftOut = annotations.length - MOST_ANNOTATIONS;

  return {
    conclusion: CONCLUSIONS[standing(assessment)],
    title: oneLine(assessment),
    summary: paragraphs(
      evidenceReport(assessment),
      leftOut > 0 && `The first ${MOST_ANNOTATIONS} findings are marked on their lines.`,
    ),
    annotations: annotations
      .slice(0, MOST_ANNOTATIONS)
      .map((it) => ({ ...it, message: clip(stripAnsi(it.message), MESSAGE_ROOM) })),
  };
}

export function checkRunReport(outcome: Outcome, earlier: readonly Outcome[] = []): FinishedCheck {
  return checkRunOf(assessOutcome(outcome, earlier));
}

/** Alarms come first. What is about a whole file stands on its first line. */
function annotationsOf({ findings, risks, evidence }: Assessment): Annotation[] {
  const alarm = { level: "warning", title: "A person must look" } as const;
  const remark = { level: "notice", title: "Worth a look" } as const;

  const at = (
    found: { path?: string; line?: number; message: string },
    how: typeof alarm | typeof remark,
  ): Annotation[] =>
    found.path ? [{ ...how, path: found.path, line: found.line || 1, message: found.message }] : [];

  return [
    ...findings.filter(isAlarm).flatMap((it) => at(it, alarm)),
    ...[...findings.filter((it) => !isAlarm(it)), ...risks].flatMap((it) => at(it, remark)),
    ...(evidence?.hunks?.unnoticed ?? []).map(({ path, line, lines }) => ({
      ...remark,
      path,
      line: line || 1,
      endLine: Math.max(line + lines - 1, line, 1),
      message: "No test notices when this is undone.",
    })),
  ];
}
