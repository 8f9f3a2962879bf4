import { reply } from "../dispatch/context.js";
import { lastVerification } from "../flows/verify/trigger.js";
import { runSummary } from "../report/run-summary.js";
import { stateOf } from "../shared/history.js";
import { requestOf } from "../shared/request.js";
import { latestRunHere, liveAsides } from "./shared/latest-run.js";
import type { SlashCommand } from "./shared/slash-command.js";

export const status: SlashCommand = {
  name: "status",
  usage: "",
  help: "Say what the last run is doing.",
  where: "anywhere",

  async act(dispatch) {
    const work = await latestRunHere(dispatch);
    const [aside] = await liveAsides(dispatch);
    const run =
      work && work.state !== "finished"
        ? work
        : (aside ?? work ?? (await lastVerification(dispatch)));
    if (!run) return reply(dispatch, "Forge has not run here yet.");

    const state = await stateOf(dispatch.store.db, run.id);
    await reply(dispatch, runSummary(run, state, requestOf(run).config));
  },
};
