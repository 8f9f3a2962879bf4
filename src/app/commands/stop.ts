import { reply } from "../dispatch/context.js";
import { stopRun } from "../dispatch/stop-run.js";
import { requestOf } from "../shared/request.js";
import { isEarlier, momentOf } from "../shared/standing.js";
import { latestRunHere, liveAsides } from "./shared/latest-run.js";
import type { SlashCommand } from "./shared/slash-command.js";

export const stop: SlashCommand = {
  name: "stop",
  usage: "",
  help: "End the run. Its work is saved.",
  where: "anywhere",

  async act(dispatch) {
    const all = [await latestRunHere(dispatch), ...(await liveAsides(dispatch))];
    const live = all.flatMap((run) => (run && run.state !== "finished" ? run : []));
    if (live.length === 0) return reply(dispatch, "No run is live here.");

    const said = momentOf(dispatch.trigger, dispatch.receivedAt);
    const meant = live.filter((run) => {
      const { asked } = requestOf(run);
      return !asked || !isEarlier(said, asked);
    });
    if (meant.length === 0) {
      return reply(
        dispatch,
        "That stop is older than the request for the live run, which goes on.",
      );
    }
    for (const run of meant) await stopRun(dispatch, run, `Stopped by ${dispatch.trigger.sender}.`);
  },
};
