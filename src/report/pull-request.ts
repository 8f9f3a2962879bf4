import type { FileChange } from "../core/change.js";
import { isReady, type Outcome } from "../core/outcome.js";
import { paragraphs } from "../core/words.js";
import { code } from "./inert.js";
import {
  accountSection,
  changedFiles,
  concernsSection,
  folded,
  headline,
  line,
  list,
  measurements,
  planText,
  weakeningWarning,
} from "./sections.js";
import { addSpending, costWords, shortfall } from "./wording.js";

/** Forge's part of a pull request's body. A template can ask for the two in different places. */
export interface PullReport {
  summary: string;
  proof: string;
}

export interface PullFacts {
  issue: number;
  requester: string;
  /** The run that opened the pull request, and then each one that added commits to it. */
  rounds: readonly [Outcome, ...Outcome[]];
  /** Of the whole pull request, against its base. */
  changes: readonly FileChange[];
  runUrl?: string;
  /** How many characters the report may take. */
  room: number;
}

/** Describes the whole pull request as it is after the last round. */
export function pullReport(facts: PullFacts): PullReport {
  const whole = compose(facts, true);
  return whole.summary.length + whole.proof.length <= facts.room ? whole : compose(facts, false);
}

function compose(
  { issue, requester, rounds, changes, runUrl }: PullFacts,
  detailed: boolean,
): PullReport {
  const [first, ...revisions] = rounds;
  const latest = revisions.at(-1) ?? first;
  const ready = isReady(latest);

  // What an earlier round did to the checks, or risked, is still part of the pull request.
  const redefinitions = rounds.flatMap(({ work }) => work?.evidence?.redefinitions ?? []);
  const weakenings = rounds.flatMap(({ work }) => work?.weakenings ?? []);
  const commits = rounds.flatMap(({ work }) => work?.commits ?? []);
  const whole = {
    ...latest,
    work: latest.work && { ...latest.work, commits, weakenings, changes: [...changes] },
  };
  const spent = rounds.map((round) => round.spent).reduce(addSpending);

  return {
    summary: paragraphs(
      weakeningWarning(redefinitions, weakenings),
      !ready &&
        `**This is a draft.** ${line(shortfall(latest) ?? "A criterion's check fails.", 600)}`,
      headline(latest),
      `${ready ? "Closes" : "Refs"} #${issue}`,
      detailed && first.plan && `*The model's summary:* ${line(first.plan.summary, 400)}`,
    ),
    proof: paragraphs(
      detailed ? measurements(whole) : concernsSection(whole),
      !detailed && "The details do not fit here. Forge's status comments have them.",
      detailed && changedFiles(changes),
      detailed && first.plan && folded("The model's plan", planText(first.plan)),
      detailed &&
        revisions.length > 0 &&
        folded("Revisions", list(revisions.map(describeRevision))),
      detailed && accountSection(...rounds.map(({ account }) => account)),
      `${costWords(spent)}, with ${code(latest.model)}. Requested by @${requester}.` +
        (runUrl ? ` [The run](${runUrl}).` : ""),
      "To ask for changes, review as usual and comment `/forge revise`.",
    ),
  };
}

function describeRevision({ work, plan }: Outcome): string {
  const what = work?.commits.length === 0 ? "Verified as it stood." : plan?.summary;
  return `${work?.head.slice(0, 7)}: ${line(what ?? "No plan was recorded.")}`;
}
