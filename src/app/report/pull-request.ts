import type { FileChange } from "../../domain/change.js";
import { isReady, type Outcome } from "../../domain/outcome.js";
import { clip } from "../../text/truncate.js";
import { count, firstLine, paragraphs, shortSha } from "../../text/words.js";
import { description, planText } from "./account.js";
import { assessOutcome } from "./assessment.js";
import { concernsSection, headline, measurements, warnings } from "./evidence.js";
import { testerCost } from "./independent.js";
import { code } from "./inert.js";
import { folded, line, list, section } from "./sections.js";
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
  showCost: boolean;
  /** How many characters the report may take. */
  room: number;
}

/** Describes the whole pull request as it is after the last round. */
export function pullReport(facts: PullFacts): PullReport {
  const whole = compose(facts, true);
  return whole.summary.length + whole.proof.length <= facts.room ? whole : compose(facts, false);
}

function compose(facts: PullFacts, detailed: boolean): PullReport {
  const { issue, requester, rounds } = facts;
  const [first] = rounds;
  const latest = rounds.at(-1) ?? first;
  const ready = isReady(latest);
  const assessment = assessOutcome(latest, rounds.slice(0, -1));

  return {
    summary: paragraphs(
      warnings(assessment),
      !ready &&
        `**This is a draft.** ${line(shortfall(latest) ?? "A criterion's check fails.", 600)}`,
      headline(assessment),
      detailed && description(first.account, first.plan?.summary),
      `${ready ? "Closes" : "Refs"} #${issue}`,
    ),
    proof: paragraphs(
      detailed ? measurements(assessment) : concernsSection(assessment),
      detailed ? background(facts) : "The details do not fit here. Forge's check run has them.",
      `<sub>Requested by @${requester}. For changes, request them in a review, or comment \`/forge revise\`.</sub>`,
    ),
  };
}

function background({ rounds, changes, showCost }: PullFacts): string {
  const [first, ...revisions] = rounds;
  const { model } = revisions.at(-1) ?? first;
  const spent = rounds.map((round) => round.spent).reduce(addSpending);

  const details = paragraphs(
    section("The model's plan", first.plan && planText(first.plan)),
    section("Revisions", list(revisions.map(describeRevision))),
    section(`${count(changes.length, "file")} changed`, list(changes.map(describeChange))),
    showCost ? `${costWords(spent)}, with ${code(model)}.` : `Written by ${code(model)}.`,
    showCost && testerCost(first.independent),
  );
  return folded("How it was made", details);
}

function describeRevision({ work, plan, account }: Outcome): string {
  const last = work?.commits.at(-1);
  const what = last ? account || plan?.summary || firstLine(last.message) : "Verified as it stood.";
  return `${shortSha(work?.head ?? "")}: ${line(what, 1000)}`;
}

function describeChange({ path, status, binary, linesAdded, linesRemoved }: FileChange): string {
  const size = binary ? "binary" : `+${linesAdded} −${linesRemoved}`;
  return `${code(clip(path, 200))} ${status} (${size})`;
}
