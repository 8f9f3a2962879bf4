import type { PullRequest } from "../../github/pulls.js";
import type { CiLook } from "../../intake/ci/triggers.js";
import type { CommandTrigger } from "../../intake/trigger.js";
import { repairSection } from "../../report/ci.js";
import { finishedStatus } from "../../report/status.js";
import type { Watch } from "../../store/ci.js";
import type { Dispatch } from "../dispatch/context.js";
import { voiceOf } from "../runs/voice.js";
import type { Lineage } from "./lineage.js";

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
  await voiceOf(look, client, maker.run).show(`${finishedStatus(headline, outcome)}\n\n${section}`);
}
