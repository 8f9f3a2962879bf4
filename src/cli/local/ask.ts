import { createInterface } from "node:readline";
import { alarmText } from "../../app/report/terminal.js";
import type { ReviewRequest } from "../../domain/outcome.js";
import { currentCriteria, type RunState } from "../../domain/run-state.js";
import { describeCriterion } from "../../domain/task.js";
import type { Reply } from "../../engine/local-run.js";
import { stripAnsi } from "../../text/truncate.js";
import { lines, paragraphs } from "../../text/words.js";

export interface Terminal {
  /** Undefined when the input has ended or the run is stopped, so nobody will answer. */
  ask(request: ReviewRequest, state: RunState): Promise<Reply | undefined>;
  close(): void;
}

/** Reads whole lines, so that answers can also be piped in. */
export function openTerminal(signal: AbortSignal): Terminal {
  let reader: ReturnType<typeof createInterface> | undefined;
  let input: AsyncIterator<string> | undefined;

  return {
    async ask(request, state) {
      reader ??= createInterface({ input: process.stdin, signal });
      input ??= reader[Symbol.asyncIterator]();
      process.stderr.write(`\n${stripAnsi(show(request, state))}\n\n`);

      const question = request.stage === "question";
      for (;;) {
        process.stderr.write(
          question ? "Your answer: " : "Approve? (yes, no, or what to change): ",
        );

        const { value, done } = await input.next();
        // Only a person at a terminal has ended the prompt's line.
        if (done || !process.stdin.isTTY) process.stderr.write("\n");
        if (done) return undefined;

        const text = value.trim();
        if (text) return question ? { kind: "answer", text } : decision(text);
      }
    },

    close: () => reader?.close(),
  };
}

function decision(text: string): Reply {
  if (/^(?:y|yes|approve)$/i.test(text)) return { kind: "approve", text: "" };
  return { kind: "reject", text: /^(?:n|no|reject)$/i.test(text) ? "" : text };
}

function show(request: ReviewRequest, state: RunState): string {
  const { stage, summary, diff, redefinitions = [], weakenings = [] } = request;
  const { plan } = state;
  if (stage !== "plan" || !plan) {
    return paragraphs(summary, diff?.trimEnd(), alarmText({ redefinitions, findings: weakenings }));
  }

  return paragraphs(
    summary,
    lines(`Plan: ${plan.summary}`, ...plan.edits.map(({ path, reason }) => `  ${path}: ${reason}`)),
    lines("Criteria:", ...currentCriteria(state).map((it) => `  ${describeCriterion(it)}`)),
  );
}
