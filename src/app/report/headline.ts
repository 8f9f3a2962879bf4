// The first words of every report. Plain text: an explanation may quote commands and tests' names.
import {
  type CheckResult,
  type Evidence,
  hasFailingCriterion,
  isVerified,
  type Proof,
  proofOf,
} from "../../domain/evidence.js";
import { disagreements } from "../../domain/independent.js";
import { count, shortSha } from "../../text/words.js";
import { type Assessment, hasAlarm } from "./assessment.js";
import { alarmTitle } from "./finding-words.js";

export interface Headline {
  title: string;
  explanation: string;
}

const NOTHING_PROVEN: Headline = {
  title: "Nothing is proven",
  explanation: "Source code changed, and Forge saw no test go from red to green.",
};

const MEANING_OF_PROVEN =
  "Proven means only that the author's test fails without the change and passes with it.";

/** How each verdict counts. What has nothing to test is neither a proof nor a miss. */
const COUNTS_AS = {
  proven: "proven",
  new_code: "new",
  still_holds: "holding",
  nothing_to_test: undefined,
  passes_either_way: "unproven",
  failing: "unproven",
  inconclusive: "unproven",
  not_checked: "unproven",
} as const satisfies Record<Proof["verdict"], string | undefined>;

/** A paragraph each. The last is the verdict of the checks, followed by how much is proven. */
export function headlines(assessment: Assessment): Headline[] {
  const { title, explanation } = verdictOf(assessment.evidence);
  const sentences = [explanation, proofTally(assessment), hunkTally(assessment.evidence)];
  const verdict = { title, explanation: sentences.filter(Boolean).join(" ") };

  return provesNothing(assessment) ? [NOTHING_PROVEN, verdict] : [verdict];
}

/** The whole report in one line, which holds only Forge's own words. */
export function oneLine(assessment: Assessment): string {
  const sentences = [
    disagreements(assessment.independent).length > 0 && "Independent tests disagree.",
    ...headlines(assessment).map(({ title }) => `${title}.`),
    assessment.unfinished && "The work is unfinished.",
    hasAlarm(assessment) && `${alarmTitle(assessment)}.`,
    proofTally(assessment),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** Stands wherever something is called proven, so that nobody takes that for "right". */
export function provenCaveat({ evidence }: Assessment): string {
  return verdictsIn(evidence).includes("proven") ? MEANING_OF_PROVEN : "";
}

/** What Forge's own runs show, and nothing else. */
export function verdictOf(evidence: Evidence | undefined): Headline {
  if (!evidence)
    return { title: "Not verified", explanation: "Forge did not get to run the checks." };

  const { results, commit, verdict } = evidence;
  const ran = `Forge ran ${count(results.length, "command")} in a fresh checkout of ${shortSha(commit)}`;
  const having = (wanted: CheckResult["verdict"]): number =>
    results.filter((result) => result.verdict === wanted).length;

  switch (verdict) {
    case "verified":
      return { title: "Verified", explanation: `${ran}, and nothing failed.` };
    case "no_new_failures": {
      const explanation = `${ran}: ${having("already_failing")} failed, as before this change, and ${having("passed")} passed.`;
      if (isVerified(evidence)) return { title: "No new failures", explanation };

      const why = hasFailingCriterion(evidence)
        ? "A criterion's check is among those that fail."
        : "None of the project's own checks passes.";
      return { title: "No new failures, but not verified", explanation: `${explanation} ${why}` };
    }
    case "failing":
      return { title: "Checks fail", explanation: `${ran}, and ${having("failed")} failed.` };
    case "not_verified":
      return {
        title: "Not verified",
        explanation: [`${ran}.`, ...(evidence.reasons ?? [])].join(" "),
      };
    case "unchecked":
      return {
        title: "Not verified",
        explanation:
          "No checks were found for this project. Name them as checks in .github/forge.yml.",
      };
  }
}

function verdictsIn(evidence: Evidence | undefined): Proof["verdict"][] {
  const { proofs = [], changedTests = [] } = evidence ?? {};
  return [...proofs, ...changedTests].map(({ verdict }) => verdict);
}

/** Where checks fail, no proof was tried, and the failure is the news. */
export function provesNothing({ evidence, productChanged }: Assessment): boolean {
  if (!evidence || !productChanged || evidence.verdict === "failing") return false;
  return !verdictsIn(evidence).some((verdict) => verdict === "proven" || verdict === "new_code");
}

/** "2 of 3 criteria proven; 1 not proven; 1 more still holds." Review feedback is no criterion. */
function proofTally({ criteria, evidence, productChanged }: Assessment): string {
  if (!evidence) return "";

  // Where product code changed, a paragraph of its own says so.
  if (evidence.changedTests?.length === 0 && criteria.length === 0 && !productChanged) {
    return "No added or altered test ran, so nothing is proven.";
  }

  const asked = criteria
    .filter(({ feedback }) => !feedback)
    .map(({ id }) => proofOf(evidence, id)?.verdict ?? "not_checked");
  const changed = (evidence.changedTests ?? []).map(({ verdict }) => verdict);

  return asked.length > 0
    ? tally(asked, "criterion", "criteria")
    : tally(changed, "changed test", "changed tests");
}

function tally(verdicts: readonly Proof["verdict"][], one: string, many: string): string {
  const having = (wanted: string): number =>
    verdicts.filter((verdict) => COUNTS_AS[verdict] === wanted).length;
  const [proven, unproven] = [having("proven"), having("unproven")];
  const parts: string[] = [];

  const addOthers = (amount: number, singular: string, plural: string): void => {
    const subject = parts.length > 0 ? `${amount} more` : count(amount, one, many);
    if (amount > 0) parts.push(`${subject} ${amount === 1 ? singular : plural}`);
  };

  if (proven + unproven > 0)
    parts.push(`${proven} of ${count(proven + unproven, one, many)} proven`);
  if (proven > 0 && unproven > 0) parts.push(`${unproven} not proven`);
  addOthers(having("new"), "passes on new code", "pass on new code");
  addOthers(having("holding"), "still holds", "still hold");

  return parts.length > 0 ? `${parts.join("; ")}.` : "";
}

function hunkTally(evidence: Evidence | undefined): string {
  const { tried = 0, unnoticed = [] } = evidence?.hunks ?? {};
  if (tried === 0) return "";

  return `Tests notice ${tried - unnoticed.length} of ${count(tried, "hunk")} being undone.`;
}
