import type { RunState } from "../../domain/run-state.js";
import { paragraphs } from "../../text/words.js";
import { verdictLine } from "./evidence.js";
import { verdictOf } from "./headline.js";
import { code } from "./inert.js";
import { line } from "./sections.js";
import type { CostPolicy } from "./status.js";
import { costWords } from "./wording.js";

const RESULTS: Record<string, string> = {
  published: "finished, and its work is published",
  draft: "ended early, and its work is published as unfinished",
  unchanged: "finished without a change",
  stopped: "was stopped",
  failed: "failed",
  unpublished: "could not publish its work, which `/forge retry` tries again",
};

/** The answer to `/forge status`. */
export function runSummary(
  run: { id: string; state: string; result: string | null },
  state: RunState | undefined,
  { show_cost }: CostPolicy,
): string {
  const doing =
    run.state === "finished"
      ? (RESULTS[run.result ?? ""] ?? "finished")
      : state?.waiting
        ? `is waiting for \`/forge ${state.waiting.stage === "question" ? "answer" : "approve"}\``
        : `is ${run.state}`;

  return paragraphs(
    `Run ${code(run.id)} ${doing}.`,
    state?.plan && `Plan: ${line(state.plan.summary)}`,
    state?.evidence && verdictLine(verdictOf(state.evidence)),
    state && show_cost && `${costWords(state.spent)}.`,
  );
}
