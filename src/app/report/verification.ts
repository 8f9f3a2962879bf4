// The report on a change that no run of Forge's made, for the terminal and for GitHub.
import type { CommandRecord, Evidence, Standing } from "../../domain/evidence.js";
import type { FinishedCheck } from "../../github/check-runs.js";
import { stripAnsi } from "../../text/truncate.js";
import { paragraphs } from "../../text/words.js";
import { assessEvidence, standing } from "./assessment.js";
import { checkRunOf } from "./check-run.js";
import { commandLog, evidenceReport, verdictLine } from "./evidence.js";
import { evidenceText, logBlock } from "./terminal.js";

/** Without evidence, `detail` says why Forge did not get as far as the checks. */
export type Verification =
  { ok: true; evidence: Evidence } | { ok: false; detail: string; log?: CommandRecord };

export function verificationStanding(verification: Verification): Standing {
  return verification.ok ? standing(assessEvidence(verification.evidence)) : "needs_person";
}

export function verificationText(verification: Verification): string {
  if (verification.ok) return evidenceText(assessEvidence(verification.evidence));

  const { detail, log } = verification;
  return stripAnsi(paragraphs(`Not verified. ${detail}`, log && logBlock(log)));
}

export function verificationMarkdown(verification: Verification): string {
  if (verification.ok) return evidenceReport(assessEvidence(verification.evidence));

  const { detail, log } = verification;
  return paragraphs(
    verdictLine({ title: "Not verified", explanation: detail }),
    log && commandLog(log),
  );
}

export function verificationCheck(verification: Verification): FinishedCheck {
  if (verification.ok) return checkRunOf(assessEvidence(verification.evidence));

  const summary = verificationMarkdown(verification);
  return { conclusion: "action_required", title: "Not verified.", summary, annotations: [] };
}
