import { isVerified } from "../core/evidence.js";
import { isReady, type Outcome } from "../core/outcome.js";
import { paragraphs } from "../core/words.js";
import { proofTally } from "./proof-words.js";
import { headline, measurements, weakeningWarning } from "./sections.js";
import { verdictOf } from "./wording.js";

export interface CheckRunReport {
  conclusion: "success" | "neutral" | "failure";
  title: string;
  summary: string;
}

/** Only what Forge measured. It is a success only if it is verified and needs no second look. */
export function checkRunReport(outcome: Outcome, earlier: readonly Outcome[] = []): CheckRunReport {
  const { work, criteria } = outcome;
  const evidence = work?.evidence;

  // What an earlier round did to the checks is still part of the commit.
  const rounds = [...earlier, outcome].flatMap((round) => round.work ?? []);
  const warning = weakeningWarning(
    rounds.flatMap((round) => round.evidence?.redefinitions ?? []),
    rounds.flatMap((round) => round.weakenings ?? []),
  );
  const success = isReady(outcome) && isVerified(evidence) && !warning;

  const title = [
    `${verdictOf(evidence).title}.`,
    !isReady(outcome) && "The work is unfinished.",
    warning && "The change alters the checks that judge it.",
    proofTally(criteria, evidence),
  ];

  return {
    conclusion: success ? "success" : evidence?.verdict === "failing" ? "failure" : "neutral",
    title: title.filter(Boolean).join(" "),
    summary: paragraphs(warning, headline(outcome), measurements(outcome)),
  };
}
