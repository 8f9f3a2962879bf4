// Whether a run's change is safe to merge, in the words that its pull request has.
import {
  type Assessment,
  assessEvidence,
  assessOutcome,
  standing,
} from "../../../app/report/assessment.js";
import { headlines, oneLine } from "../../../app/report/headline.js";
import { type Proof, proofOf } from "../../../domain/evidence.js";
import type { PullStory } from "./pull-story.js";
import type { RunView } from "./run-view.js";
import type { Tone } from "./run-words.js";

export interface RunVerdict {
  /** The title of the check run. */
  headline: string;
  explanations: string[];
  tone: Tone;
}

const NOTHING_PROVEN = "Nothing is proven.";

/** A run that is still at work has evidence, but no outcome. */
export function assessmentOf(run: RunView, { earlier }: PullStory): Assessment {
  const { outcome, evidence, criteria } = run;
  return outcome?.work ? assessOutcome(outcome, earlier) : assessEvidence(evidence, criteria);
}

/** None for a run that has no change to judge. */
export function verdictOn(run: RunView, story: PullStory): RunVerdict | undefined {
  const assessment = assessmentOf(run, story);
  if (!assessment.evidence && !run.outcome?.work) return undefined;

  const parts = headlines(assessment);
  const line = oneLine(assessment);
  const { hasNone, hasMiss } = proofsIn(assessment);
  // The report has a paragraph for that only where product code changed.
  const headline = hasNone && parts.length === 1 ? `${NOTHING_PROVEN} ${line}` : line;

  const tones = { success: "good", failure: "bad", needs_person: "warn" } as const;
  const measured = tones[standing(assessment)];
  const isPast = !!story.successor || story.pull?.end?.merged === false;
  const isShaky = hasNone || hasMiss || parts.length > 1 || !isOnPull(run);

  return {
    headline,
    explanations: parts.map(({ explanation }) => withoutRepeats(explanation, line)),
    tone: isPast ? "plain" : measured === "good" && isShaky ? "warn" : measured,
  };
}

/** Whether the commit that was judged is one that a person can merge. */
function isOnPull({ kind, state, result }: RunView): boolean {
  return state === "finished" && (kind === "verify" || result === "published");
}

/** What the tests show of the criteria, and of the tests that the change brings. */
function proofsIn({ evidence, criteria }: Assessment): { hasNone: boolean; hasMiss: boolean } {
  if (!evidence || evidence.verdict === "failing") return { hasNone: false, hasMiss: false };

  const asked = criteria
    .filter(({ feedback }) => !feedback)
    .map(({ id }) => proofOf(evidence, id)?.verdict ?? "not_checked")
    .filter((verdict) => verdict !== "nothing_to_test");
  const { proofs = [], changedTests = [] } = evidence;
  const isShown = (verdict: Proof["verdict"]): boolean =>
    verdict === "proven" || verdict === "new_code";

  return {
    hasNone:
      asked.length + changedTests.length > 0 &&
      ![...proofs, ...changedTests].some(({ verdict }) => isShown(verdict)),
    hasMiss: asked.some((verdict) => !isShown(verdict) && verdict !== "still_holds"),
  };
}

/** The tally of proofs is in both. */
function withoutRepeats(explanation: string, headline: string): string {
  return explanation
    .split(/(?<=\.) /)
    .filter((sentence) => !headline.includes(sentence))
    .join(" ");
}
