// Whether a run's change is safe to merge, in the words that its pull request has.
import {
  type Assessment,
  assessEvidence,
  assessOutcome,
  standing,
} from "../../../app/report/assessment.js";
import { headlines, oneLine, provesNothing } from "../../../app/report/headline.js";
import { type Proof, proofOf } from "../../../domain/evidence.js";
import type { PullStory } from "./pull-story.js";
import type { RunView } from "./run-view.js";
import type { Badge } from "./run-words.js";

/** `label` is the verdict in a word or two. */
export interface RunVerdict extends Badge {
  /** The title of the check run. */
  headline: string;
  explanations: string[];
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
  const { hasNone } = proofsIn(assessment);
  // The report has a paragraph for that only where product code changed.
  const headline = hasNone && !provesNothing(assessment) ? `${NOTHING_PROVEN} ${line}` : line;

  return {
    headline,
    explanations: parts.map(({ explanation }) => withoutRepeats(explanation, line)),
    ...inShort(run, story, assessment),
  };
}

/** The first that holds. Green is what is left when nothing speaks against a merge. */
function inShort(run: RunView, { successor, pull }: PullStory, assessment: Assessment): Badge {
  const measured = standing(assessment);
  const { hasNone, hasMiss } = proofsIn(assessment);

  if (successor) return { label: "Replaced", tone: "plain" };
  if (pull?.end?.merged === false) return { label: "Closed", tone: "plain" };
  if (measured === "failure") return { label: "Checks fail", tone: "bad" };
  if (measured === "needs_person") return { label: "Needs a look", tone: "warn" };
  if (hasNone || provesNothing(assessment)) return { label: "Not proven", tone: "warn" };
  if (hasMiss) return { label: "Partly proven", tone: "warn" };
  return isOnPull(run)
    ? { label: "Verified", tone: "good" }
    : { label: "Not pushed", tone: "warn" };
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
