import type { CheckResult, Evidence } from "../core/evidence.js";
import type { Ending } from "../core/outcome.js";
import { headOf, type RunState } from "../core/run-state.js";
import { quoteBlock } from "../core/task.js";
import { keepEnds } from "../core/truncate.js";
import { lines, listSome, paragraphs, shortSha } from "../core/words.js";
import { verifyHead } from "../verify/verify.js";
import type { WorkingSession } from "./session.js";
import { takeSnapshot, uncommittedPaths } from "./snapshots.js";

/** How often one kind of objection goes back to the model. */
const CHANCES = 3;
const SHOWN_OUTPUT = 12_000;

const GIVING_UP = {
  uncommitted: "The model left changes uncommitted.",
  feedback: "The model did not answer every feedback item truthfully.",
  checks: `Checks still fail after ${CHANCES} attempts to mend them.`,
};

interface Objection {
  reason: keyof typeof GIVING_UP;
  text: string;
}

/** Grants a request to finish, or tells the model what is missing. It reads the tree, not the reply. */
export async function completionGate(session: WorkingSession): Promise<Ending | undefined> {
  const { recorder } = session;
  const { state } = recorder;

  const spent = outOfChances(state.refusals);
  if (spent) return spent;

  const objection =
    (await uncommittedWork(session)) ?? unansweredFeedback(state) ?? (await failingChecks(session));
  if (!objection) {
    await recorder.record();
    return { kind: hasWork(state) ? "changed" : "unchanged" };
  }

  const ending = outOfChances([...state.refusals, objection.reason]);
  recorder.stage({ type: "gate_refused", reason: objection.reason });
  if (!ending) recorder.stage({ type: "user_message", text: objection.text });

  await recorder.record();
  return ending;
}

/** Commits that undo each other are no work. A merge is, whatever its tree. */
export function hasWork(state: RunState): boolean {
  return (
    state.commits.length > 0 && (!!state.start.merge || headOf(state).tree !== state.start.tree)
  );
}

function outOfChances(refusals: readonly string[]): Ending | undefined {
  const [, detail] =
    Object.entries(GIVING_UP).find(
      ([reason]) => refusals.filter((given) => given === reason).length > CHANCES,
    ) ?? [];

  return detail === undefined ? undefined : { kind: "stopped", reason: "gate", detail };
}

async function uncommittedWork(session: WorkingSession): Promise<Objection | undefined> {
  const snapshot = await takeSnapshot(session);
  if (!snapshot.ok)
    return { reason: "uncommitted", text: `You cannot finish. ${snapshot.message}` };

  const paths = await uncommittedPaths(session, snapshot.tree);
  if (paths.length === 0) return undefined;

  const text =
    `You cannot finish with uncommitted changes: ${listSome(paths)}. ` +
    "Commit them with plan_commit and commit_changes, or undo them with revert_changes.";
  return { reason: "uncommitted", text };
}

function unansweredFeedback(state: RunState): Objection | undefined {
  const ids = state.task.feedback.map(({ id }) => id);

  const open = ids.filter((id) => !state.answers.has(id));
  if (open.length > 0) {
    const text = `You cannot finish with ${open.join(", ")} unanswered. Use respond_to_feedback.`;
    return { reason: "feedback", text };
  }

  const claimed = ids.filter((id) => state.answers.get(id)?.outcome === "addressed");
  if (claimed.length === 0 || headOf(state).tree !== state.start.tree) return undefined;

  const text =
    `You answered ${claimed.join(", ")} as addressed, but no change is committed. ` +
    "Make the change, or answer again with another outcome.";
  return { reason: "feedback", text };
}

async function failingChecks(session: WorkingSession): Promise<Objection | undefined> {
  if (!hasWork(session.recorder.state)) return undefined;

  const evidence = await verifyHead(session);
  return evidence.verdict === "failing" ? { reason: "checks", text: explain(evidence) } : undefined;
}

function explain({ commit, results }: Evidence): string {
  const failed = results.filter(({ verdict }) => verdict === "failed");

  return paragraphs(
    `You cannot finish: checks fail in a fresh checkout of your commit ${shortSha(commit)}.`,
    ...failed.map((result) => describeFailure(result, SHOWN_OUTPUT / failed.length)),
    "Ignored files and edits to dependencies do not reach that checkout. " +
      "Mend the cause and commit again. If a criterion's check is itself wrong, correct it with plan_edits.",
  );
}

function describeFailure({ role, criteria, after, before }: CheckResult, room: number): string {
  const fresh = after.failingTests.filter((test) => !before?.failingTests.includes(test));
  const how =
    after.status === "timed_out" ? "timed out" : `failed with exit code ${after.exitCode}`;

  return lines(
    `\`${after.command}\` ${how}.`,
    criteria.length > 0 && `It is the check of ${criteria.join(", ")}.`,
    role === "original" &&
      "It ran as it was defined before your change, and must pass that way too.",
    before?.status === "passed" && "It passes without your change.",
    fresh.length > 0 && `Newly failing: ${listSome(fresh, 10)}`,
    quoteBlock("data", 'about="Output"', keepEnds(after.output, Math.floor(room))),
  );
}
