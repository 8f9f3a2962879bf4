// What the gate asks about work whose checks do not fail. Each is asked once, and ends no run.
import { inheritedCriteria } from "../../domain/before-forge.js";
import { type Evidence, isAlarm } from "../../domain/evidence.js";
import { currentCriteria, type RunState } from "../../domain/run-state.js";
import type { Criterion } from "../../domain/task.js";
import { isSourcePath } from "../../ecosystems/file-kinds.js";
import { isTestPath } from "../../ecosystems/test-path.js";
import type { WorkingSession } from "../session/session.js";
import { committedWeakenings } from "../session/weakenings.js";
import { explainRewrites, explainUnproven, explainUntested } from "./advice.js";

export interface Doubt {
  reason: "rewritten" | "unproven" | "unexplained";
  text: string;
}

/** Empty when there is nothing to ask. */
type Question = (session: WorkingSession, evidence: Evidence) => Promise<string> | string;

/** The reply to the last is taken as the reason for its findings, so no other may follow it. */
const QUESTIONS: readonly [Doubt["reason"], Question][] = [
  ["rewritten", rewrittenFiles],
  ["unproven", unprovenCriteria],
  ["unexplained", unexplainedFindings],
];

/** Other findings get their reason at the commit. These show only when the tests run. */
const SEEN_BY_RUNNING: ReadonlySet<string> = new Set(["lost_test", "base_test_fails"]);

export async function firstDoubt(
  session: WorkingSession,
  evidence: Evidence,
): Promise<Doubt | undefined> {
  for (const [reason, ask] of QUESTIONS) {
    const text =
      !session.recorder.state.refusals.includes(reason) && (await ask(session, evidence));
    if (text) return { reason, text };
  }
  return undefined;
}

function rewrittenFiles(_: WorkingSession, { findings = [] }: Evidence): string {
  return explainRewrites(findings.filter((it) => it.kind === "rewritten_by_check" && isAlarm(it)));
}

async function unexplainedFindings(session: WorkingSession, evidence: Evidence): Promise<string> {
  const { findings = [], brokenBaseTests = [] } = evidence;
  if (brokenBaseTests.length === 0 && !findings.some(({ kind }) => SEEN_BY_RUNNING.has(kind)))
    return "";

  const stated = await committedWeakenings(session);
  return explainUntested(
    stated.filter((it) => SEEN_BY_RUNNING.has(it.kind) && isAlarm(it) && !it.reason),
    evidence,
  );
}

/** Asks only where a proof is possible: of changed code, by a runner, against a base, in time. */
async function unprovenCriteria(
  { recorder: { state }, workspace, project }: WorkingSession,
  evidence: Evidence,
): Promise<string> {
  const isOutOfTime = evidence.proofs?.some(({ outOfTime }) => outOfTime);
  if (state.start.merge || isOutOfTime || evidence.verdict === "not_verified") return "";

  const changes = await workspace.history.changes(state.start.tree, evidence.commit);
  const sourceChanged = changes.some(({ path }) => isSourcePath(path));
  if (!(evidence.productChanged ?? sourceChanged)) return "";

  const tests = changes.filter(({ path, status }) => status !== "deleted" && isTestPath(path));
  const focused = project.focusedCommands(tests.map(({ path }) => path));
  const hasRunner = focused.length > 0 || evidence.results.some(({ after }) => after.totals);

  return hasRunner ? explainUnproven(evidence, provableCriteria(state), focused) : "";
}

/**
 * Feedback is no criterion, and a pinned check cannot be swapped for a better one. A round on a
 * pull request answers for its own criteria, unless it is to finish a draft.
 */
function provableCriteria(state: RunState): Criterion[] {
  const { feedback, criteria } = state.task;
  const earlier = feedback.length > 0 ? criteria.map(({ id }) => id) : inheritedCriteria(state);
  const finishesDraft = feedback.some((item) => item.finishesDraft);

  return currentCriteria(state).filter(
    (it) => !it.feedback && !it.pinned && (finishesDraft || !earlier.includes(it.id)),
  );
}
