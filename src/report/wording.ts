// The sentences that GitHub and the terminal share. They are plain text, and hold no user's words.
import { isTestPath } from "../changes/test-path.js";
import { type CheckResult, type Evidence, isVerified } from "../core/evidence.js";
import type { FeedbackAnswer, Outcome, Spending } from "../core/outcome.js";
import type { Criterion } from "../core/task.js";
import { count, duration, shortSha } from "../core/words.js";
import { proofConcerns, weakeningWords } from "./proof-words.js";

export interface Verdict {
  title: string;
  explanation: string;
}

/** What Forge's own runs show, and nothing else. */
export function verdictOf(evidence: Evidence | undefined): Verdict {
  if (!evidence)
    return { title: "Not verified", explanation: "Forge did not get to run the checks." };

  const { results, commit, verdict } = evidence;
  const ran = `Forge ran ${count(results.length, "command")} in a fresh checkout of ${shortSha(commit)}`;
  const having = (wanted: CheckResult["verdict"]): number =>
    results.filter((result) => result.verdict === wanted).length;

  switch (verdict) {
    case "verified":
      return { title: "Verified", explanation: `${ran}, and nothing failed.` };
    case "no_new_failures":
      return {
        title: isVerified(evidence) ? "No new failures" : "No new failures, but not verified",
        explanation: `${ran}: ${having("already_failing")} failed, as before this change, and ${having("passed")} passed.`,
      };
    case "failing":
      return { title: "Checks fail", explanation: `${ran}, and ${having("failed")} failed.` };
    case "unchecked":
      return {
        title: "Not verified",
        explanation:
          "No checks were found for this project. Name them as checks in .github/forge.yml.",
      };
  }
}

export function resultWords({ verdict, after, before, flaky }: CheckResult): string {
  if (verdict === "passed") return flaky ? "passed on a second try" : "passed";

  const how = after.status === "timed_out" ? "timed out" : `failed (exit ${after.exitCode})`;
  if (verdict === "already_failing") return `${how}; already failing before this change`;

  return before?.status === "passed" ? `${how}; passed before this change` : how;
}

export function roleWords({ role }: CheckResult): string {
  return {
    build: " (build)",
    check: "",
    original: " (as first defined)",
    step: " (one step of a failing chain)",
    criterion: "",
  }[role];
}

/** For a criterion that stands for a feedback item, what the model said of that item. */
export function answerWords({ text }: Criterion, answers: readonly FeedbackAnswer[]): string {
  const answer = answers.find(({ id }) => text.startsWith(`${id}: `));
  const words = { addressed: "says it is done", declined: "declined it", question: "replied" };

  return answer ? `; the model ${words[answer.outcome]}` : "";
}

/** Why the work is unfinished, if it is. */
export function shortfall({ ending }: Outcome): string | undefined {
  return ending.kind === "stopped" || ending.kind === "failed" ? ending.detail : undefined;
}

export function costWords(spent: Spending): string {
  const { steps, inputTokens, outputTokens, usd, unpricedSteps, estimatedSteps } = spent;
  const dollars = `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
  const price =
    unpricedSteps === 0
      ? dollars
      : unpricedSteps === steps
        ? "price unknown"
        : `at least ${dollars}`;
  const tokens = `${estimatedSteps > 0 ? "about " : ""}${count(inputTokens + outputTokens, "token")}`;

  return `Cost: ${price}, ${tokens}, ${count(steps, "step")}, ${duration(spent.activeMs)}`;
}

export function addSpending(a: Spending, b: Spending): Spending {
  return {
    steps: a.steps + b.steps,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    usd: a.usd + b.usd,
    unpricedSteps: a.unpricedSteps + b.unpricedSteps,
    estimatedSteps: a.estimatedSteps + b.estimatedSteps,
    activeMs: a.activeMs + b.activeMs,
  };
}

/** What a reviewer should look at, from Forge's own review of each commit. May hold paths. */
export function concerns({ work, notes }: Outcome): string[] {
  // One commit's lack of tests is no concern if another brings them.
  const tested = work?.changes.some(({ path, status }) => status !== "deleted" && isTestPath(path));
  const risks = (work?.commits ?? [])
    .flatMap((commit) => commit.risks)
    .filter(({ kind }) => kind !== "weakening")
    .flatMap(({ kind, message }) => (tested && kind === "no_tests" ? [] : message));

  // A finding's first sentence says what was seen. The rest tells the model what to do.
  const seen = new Set(risks.map((message) => message.replace(/(?<=\.) .*/s, "")));
  const asked = (work?.weakenings ?? [])
    .filter(({ expected }) => expected)
    .map((weakening) => `Expected, as the task asks for it: ${weakeningWords(weakening)}`);

  return [...proofConcerns(work?.evidence), ...asked, ...seen, ...notes];
}
