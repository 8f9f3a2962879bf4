// The independent tester's own work. It writes only to its own part of the log.
import type { Budget } from "../../agent/budget.js";
import { tester } from "../../agent/roles/tester.js";
import { testSubmissionSchema } from "../../agent/tools/submit-tests.js";
import { messageOf } from "../../domain/errors.js";
import type { Selection } from "../../domain/independent.js";
import type { Spending } from "../../domain/outcome.js";
import { type Submission, selectTests, testFilesOf } from "../../proof/independent.js";
import { type RoleResult, startRole } from "../roles/start-role.js";
import type { Team } from "../roles/team.js";

/** It stops once the run has spent this much of any limit, so that the fixer can still finish. */
const BUDGET_SHARE = 0.5;

const ENDED = "The run ended before the tester had finished.";

export type Written =
  | { ok: true; suite: Submission & Selection & { summary?: string }; spent: Spending }
  | { ok: false; lack: string; spent?: Spending };

/** Never throws, since nothing that befalls the tester may end the run. */
export async function writeTests(team: Team): Promise<Written> {
  const { run } = team;
  const config = { ...run.config, budget: shareOf(run.config.budget) };
  const assignment = { task: run.recorder.state.task, resumes: true };
  let spent: Spending | undefined;

  try {
    const result = await startRole({ ...team, run: { ...run, config } }, tester, assignment);
    const { state, history, submitted } = result;
    spent = state.spent;
    if (submitted === undefined) return { ok: false, lack: whyNone(result), spent };

    const { check, summary } = testSubmissionSchema.parse(submitted);
    const files = await testFilesOf(history, state.start.tree, state.tree);
    const selected = await selectTests(run, state.start.commit, { check, files });
    if (!selected.ok) return { ...selected, spent };

    const words = summary && run.redact(summary);
    return { ok: true, suite: { ...selected.selection, check, files, summary: words }, spent };
  } catch (error) {
    const lack = run.signal.aborted ? ENDED : `The tester failed: ${run.redact(messageOf(error))}`;
    return { ok: false, lack, spent };
  }
}

function shareOf({ usd, tokens, steps, minutes }: Budget): Budget {
  return {
    usd: usd * BUDGET_SHARE,
    tokens: tokens * BUDGET_SHARE,
    steps: steps * BUDGET_SHARE,
    minutes: minutes * BUDGET_SHARE,
  };
}

function whyNone({ ending }: RoleResult): string {
  if (!ending || !("detail" in ending)) return ENDED;

  return ending.reason === "budget"
    ? "The tester stopped unfinished, because half of the run's budget was spent."
    : `The tester submitted nothing. ${ending.detail}`;
}
