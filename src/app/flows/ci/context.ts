import type { Outcome } from "../../../domain/outcome.js";
import type { PullRequest } from "../../../github/pulls.js";
import type { Watch } from "../../../store/queries/ci.js";
import { findPullRequest } from "../../../store/queries/pull-requests.js";
import type { Attempt } from "../../attempt/attempt.js";
import { voiceOf } from "../../attempt/voice.js";
import type { Dispatch } from "../../dispatch/context.js";
import type { CiLook } from "../../intake/ci-triggers.js";
import type { CommandTrigger } from "../../intake/trigger.js";
import { earlierOutcomes } from "../../publish/earlier-rounds.js";
import { briefStatus, finishedStatus } from "../../report/status.js";
import { requestOf } from "../../shared/request.js";
import type { Lineage } from "./lineage.js";
import { repairSection } from "./report.js";

/** One look at a watched commit. */
export interface Look extends Dispatch<CiLook>, Lineage {
  watch: Watch;
  pull: PullRequest;
  /** The `/forge fix` that waits for an answer. */
  asked: CommandTrigger | undefined;
}

/** Edits the status comment of the repair that made this commit, unless a later one has it now. */
export async function showVerdict(look: Look, headline: string): Promise<void> {
  const { maker, fromHere, client } = look;
  if (!maker?.state?.outcome || fromHere.length > 0) return;

  const { outcome, reproductions } = maker.state;
  const section = repairSection(maker.repair, reproductions);
  const status = await repairStatus({ store: look.store, run: maker.run }, headline, outcome);
  await voiceOf(look, client, maker.run).show(`${status}\n\n${section}`);
}

/** Forge's own pull request has the report in its body. */
export async function repairStatus(
  { store, run }: Pick<Attempt, "store" | "run">,
  news: string,
  outcome: Outcome,
): Promise<string> {
  const own = await findPullRequest(store.db, run.repositoryId, run.subject);
  const earlier = await earlierOutcomes({ store, run });

  return own?.report
    ? briefStatus(news, outcome, earlier)
    : finishedStatus(news, outcome, requestOf(run).config, earlier);
}
