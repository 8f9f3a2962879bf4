import type { StatedWeakening } from "../core/evidence.js";
import type { Outcome } from "../core/outcome.js";
import { keepEnds, stripAnsi } from "../core/truncate.js";
import { duration, lines, paragraphs } from "../core/words.js";
import { alterations, criterionLine, hunkTally, proofTally } from "./proof-words.js";
import { concerns, costWords, resultWords, roleWords, shortfall, verdictOf } from "./wording.js";

const LOG_ROOM = 3000;

/** The report of `forge run`, as plain text. */
export function terminalReport(
  outcome: Outcome,
  branch: string | undefined,
  patchFile?: string,
): string {
  const { ending, work, plan, criteria, account, spent, model } = outcome;
  const results = work?.evidence?.results ?? [];
  const { title, explanation } = verdictOf(work?.evidence);

  const failures = results.filter(({ verdict }) => verdict === "failed").map(({ after }) => after);
  const logs = ending.kind === "failed" && ending.log ? [ending.log] : failures;

  const report = paragraphs(
    alteredChecksWarning(work?.evidence?.redefinitions, work?.weakenings),
    lines(
      shortfall(outcome),
      work ? `${title}. ${explanation}` : !patchFile && "No change was made.",
      proofTally(criteria, work?.evidence),
      hunkTally(work?.evidence),
    ),
    block("Plan", plan && [plan.summary]),
    block("Acceptance criteria", work && criteria.map((it) => criterionLine(it, work.evidence))),
    block(
      "Checks that Forge ran",
      results.map(
        (it) =>
          `${it.after.command}${roleWords(it)}: ${resultWords(it)}, ${duration(it.after.durationMs)}`,
      ),
    ),
    ...logs.map(({ command, output }) =>
      block(`Output of ${command}`, [keepEnds(output, LOG_ROOM)]),
    ),
    block("Worth a look", concerns(outcome)),
    block(
      "Changed files",
      work?.changes.map((it) => `${it.path} ${it.status} (+${it.linesAdded} -${it.linesRemoved})`),
    ),
    block("The model's account (Forge has not checked it)", account ? [account] : []),
    lines(
      `${costWords(spent)}, with ${model}.`,
      branch && `Branch: ${branch}`,
      patchFile &&
        `Patch, to apply on ${branch ? "that branch" : "the starting commit"}: ${patchFile}`,
    ),
  );

  // A model's text must not be able to drive the terminal.
  return stripAnsi(report);
}

export function alteredChecksWarning(
  redefinitions: readonly string[] = [],
  weakenings: readonly StatedWeakening[] = [],
): string {
  return block(
    "This change alters the checks that judge it",
    alterations(redefinitions, weakenings),
  );
}

function block(title: string, rows: readonly string[] | undefined): string {
  return rows?.length ? `${title}\n${rows.join("\n").replace(/^/gm, "  ")}` : "";
}
