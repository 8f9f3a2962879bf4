// Runs the tester beside the fixer, and holds the finished change against its tests.
import { exhausted } from "../../agent/budget.js";
import { disagreements, type Opinion } from "../../domain/independent.js";
import type { Ending, Outcome } from "../../domain/outcome.js";
import { type Recorder, requireAttachment } from "../../domain/recorder.js";
import { headOf } from "../../domain/run-state.js";
import { quoteBlock } from "../../domain/task.js";
import { runIndependentTests, type TestFile } from "../../proof/independent.js";
import { lines, paragraphs } from "../../text/words.js";
import { TASK_RULES } from "../policy/task-rules.js";
import type { Team } from "../roles/team.js";
import type { Session, WorkingSession } from "../session/session.js";
import { type Written, writeTests } from "./write-tests.js";

const MOST_SHOWN = 10;

/** Gives `work` a gate that also asks the independent tests. The tester never outlives the call. */
export async function withTester(
  team: Team,
  work: (team: Team) => Promise<Ending>,
): Promise<Ending> {
  const { run } = team;
  if (!hasTester(run)) return work(team);

  const dismissal = new AbortController();
  const signal = AbortSignal.any([run.signal, dismissal.signal]);
  const writing = run.recorder.state.tester
    ? undefined
    : writeTests({ ...team, run: { ...run, signal } });

  async function receiveTests(): Promise<void> {
    const written = await writing;
    run.signal.throwIfAborted();
    if (written && !run.recorder.state.tester) await keep(run.recorder, written);
  }

  async function judge(own: WorkingSession): Promise<Ending | undefined> {
    const ending = await team.judge(own);
    if (ending?.kind !== "changed") return ending;

    await receiveTests();
    await hearTests(own);
    return (await sendBack(own)) ? undefined : ending;
  }

  try {
    const ending = await work({ ...team, judge });

    // After a wait, the tester goes on from its part of the log.
    dismissal.abort();
    if (ending.kind !== "waiting") await receiveTests();
    return ending;
  } finally {
    dismissal.abort();
    await writing;
  }
}

function hasTester({ config, recorder }: Session): boolean {
  return config.proof.independent && TASK_RULES[recorder.state.task.kind].hasTester;
}

function keep(recorder: Recorder, written: Written): Promise<void> {
  const { spent } = written;
  if (!written.ok) return recorder.record({ type: "tester_finished", lack: written.lack, spent });

  const files = written.suite.files.map(({ path, bytes }) => ({
    path,
    attachment: recorder.attach("test", bytes),
  }));
  return recorder.record({ type: "tester_finished", suite: { ...written.suite, files }, spent });
}

/** Runs the kept tests on the run's newest commit, unless they have run on those files. */
export async function hearTests(session: WorkingSession): Promise<void> {
  const { recorder } = session;
  const { tester, start } = recorder.state;
  const { sha, tree } = headOf(recorder.state);
  if (!tester?.suite || tester.lastRun?.tree === tree) return;

  const files: TestFile[] = [];
  for (const { path, attachment } of tester.suite.files) {
    const bytes = await requireAttachment(recorder, attachment);
    files.push({ path, bytes });
  }

  const sides = { base: start.commit, head: sha };
  const tests = await runIndependentTests(session, sides, { ...tester.suite, files });
  await recorder.record({ type: "independent_tests_run", tree, tests });
}

/** Once in a run, and only with budget left for an answer. */
async function sendBack({ recorder, config }: WorkingSession): Promise<boolean> {
  const { tester, spent } = recorder.state;
  const failed = disagreements(tester?.lastRun);
  if (failed.length === 0 || tester?.sentBack || exhausted(config.budget, spent)) return false;

  await recorder.record(
    { type: "gate_refused", reason: "disagreement" },
    { type: "user_message", text: explain(failed) },
  );
  return true;
}

function explain(failed: readonly Opinion[]): string {
  const shown = failed.slice(0, MOST_SHOWN).map(({ name, guard, objection }) => {
    const before = guard ? "It passed before your change." : "It failed before your change too.";
    return quoteBlock("data", 'about="A failing test"', lines(name, before, objection));
  });

  return paragraphs(
    "An independent tester, who has not seen your work, wrote tests from the task alone. These " +
      "fail with your change. They are not in your checkout.",
    ...shown,
    failed.length > MOST_SHOWN && `And ${failed.length - MOST_SHOWN} more.`,
    "Such tests are often wrong, so judge each by the task. Where it is right, mend the cause, " +
      "add a test of your own, and commit. Where it asks for what the task does not, leave the " +
      "code, and say why in your final reply: a maintainer will read that beside the test. You " +
      "are asked only this once.",
  );
}

/** What the outcome says of the independent tests. Nothing, in a run that has no tester. */
export function independentResult(session: Session): Outcome["independent"] {
  if (!hasTester(session)) return undefined;

  const { state } = session.recorder;
  const { suite, lack, lastRun, spent } = state.tester ?? {};
  const answer = state.rebuttals.get("disagreement");
  const tests = lastRun?.tree === headOf(state).tree ? lastRun.tests : undefined;
  if (tests?.length) return { tests, summary: suite?.summary, answer, spent };

  const unheard = tests
    ? "The tester's command named none of its tests."
    : "The run ended before they could run on this change.";
  return { tests: [], lack: lack ?? unheard, spent };
}
