import { latestPullRequestForIssue } from "../../../store/queries/pull-requests.js";
import { asidesFor, latestRunFor, type Run } from "../../../store/queries/runs.js";
import type { Commanded } from "./slash-command.js";

/** On an issue, a later run on its pull request counts too. */
export async function latestRunHere({ store, trigger }: Commanded): Promise<Run | undefined> {
  const { repository, number } = trigger;
  const pull = await latestPullRequestForIssue(store.db, repository.id, number);
  const here = await latestRunFor(store.db, repository.id, number);
  const there = pull && (await latestRunFor(store.db, repository.id, pull.number));

  return there && (!here || there.ordinal > here.ordinal) ? there : here;
}

/** The runs that go on beside the work here, such as one that answers a question. */
export async function liveAsides({ store, trigger }: Commanded): Promise<Run[]> {
  const asides = await asidesFor(store.db, trigger.repository.id, trigger.number);
  return asides.filter(({ state }) => state !== "finished");
}

/** One that went on beside the work counts only if it is the newest, and was cut short. */
export async function runToRetry({ store, trigger }: Commanded): Promise<Run | undefined> {
  const run = await latestRunFor(store.db, trigger.repository.id, trigger.number);
  const [aside] = await asidesFor(store.db, trigger.repository.id, trigger.number);
  const wasCutShort = ["failed", "stopped", "unpublished"].includes(aside?.result ?? "");

  return aside && (!run || (wasCutShort && aside.ordinal > run.ordinal)) ? aside : run;
}
