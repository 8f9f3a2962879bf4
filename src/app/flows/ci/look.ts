import { hasPassed, keyOf } from "../../../domain/ci-check.js";
import { type CommitChecks, readChecks } from "../../../github/checks.js";
import { getPull } from "../../../github/pulls.js";
import { clearAsk, endTurn, getWatch, updateWatch, type Watch } from "../../../store/queries/ci.js";
import { type Dispatch, reply } from "../../dispatch/context.js";
import type { CiLook } from "../../intake/ci-triggers.js";
import { type CommandTrigger, triggerSchema } from "../../intake/trigger.js";
import { requestOf } from "../../shared/request.js";
import { whyNoPush } from "../shared/may-push.js";
import { type Look, showVerdict } from "./context.js";
import { learnFromPasses } from "./learn.js";
import { type Lineage, lineageOf } from "./lineage.js";
import { greenAfterRepair, nothingFailing, noVerdict } from "./report.js";
import { respondToFailure, respondToHolds } from "./respond.js";
import { secondsToWait } from "./timing.js";
import { lookAgain, parkBehindLiveRun, watchCommit } from "./watch.js";

/** Reads a watched commit's CI as it is now, and either waits some more or decides. */
export async function onCiLook(dispatch: Dispatch<CiLook>): Promise<void> {
  const { store, client, trigger } = dispatch;
  const { repository, number, sha, turn } = trigger;
  const place = { store, repository };

  const watch = await getWatch(store.db, { repositoryId: repository.id, pullNumber: number, sha });
  if (watch?.turn !== turn || (await parkBehindLiveRun(store, watch))) return;

  const lineage = await lineageOf(store.db, watch);
  const pull = await getPull(client, number);
  const look = { ...dispatch, ...lineage, watch, pull, asked: unansweredAsk(watch, lineage) };
  if (whyNoPush(dispatch, pull) || pull.headSha !== sha) return leave(look);

  const ci = await readChecks(client, sha);
  const failed = ci.checks.filter(
    ({ id, state }) => state === "failed" && !watch.rerun?.includes(id),
  );
  const pending = isPending(look, ci);

  const now = new Date();
  const hurried = look.asked && (failed.length > 0 || !pending);
  const wait = hurried ? 0 : secondsToWait(watch, pending, now);
  if (wait > 0) {
    return lookAgain(
      place,
      watch,
      { quietSince: pending ? null : (watch.quietSince ?? now) },
      wait,
    );
  }

  await learnFromPasses(look, ci.checks);
  const next =
    failed.length > 0 ? await respondToFailure(look, failed, ci.checks) : await rest(look, ci);
  if (next === "moved") return lookAgain(place, watch, {}, 0);

  await clearAsk(store.db, watch);
  if (next === "rerunning") return lookAgain(place, watch, { since: now, quietSince: null });
  await endTurn(store.db, watch, { state: "decided" });
  dispatch.log.info({ sha, failing: failed.length }, "CI decided");
}

/** A crash can come between queueing a run and forgetting the request for it. */
function unansweredAsk(watch: Watch, { fromHere }: Lineage): CommandTrigger | undefined {
  const asked = triggerSchema.safeParse(watch.asked).data;
  if (asked?.type !== "command") return undefined;

  const answered = fromHere
    .map(({ run }) => requestOf(run).trigger)
    .some((it) => it.type === "command" && it.comment.id === asked.comment.id);
  return answered ? undefined : asked;
}

/** Silence is not a pass: a re-run, and a check that was repaired, must first report. */
function isPending({ watch, maker }: Look, { checks, pending }: CommitChecks): boolean {
  const reported = new Set(checks.map(keyOf));
  const isHeld = checks.some(({ state }) => state === "held");

  return (
    pending ||
    checks.some(({ id }) => watch.rerun?.includes(id)) ||
    (!isHeld && !!maker?.repair.failures.some(({ key }) => !reported.has(key)))
  );
}

/** The commit is no longer the head of an open pull request. A request moves on to the new head. */
async function leave(look: Look): Promise<void> {
  const { store, trigger, watch, pull, asked } = look;

  if (asked && !whyNoPush(look, pull)) {
    const place = { store, repository: trigger.repository };
    await watchCommit(place, { ...watch, sha: pull.headSha, asked });
  }
  if (!watch.handled) await showVerdict(look, noVerdict(watch.sha, "moved"));

  await endTurn(store.db, watch, { state: "decided", asked: null });
  look.log.info({ sha: watch.sha }, "CI left: not the head of an open pull request");
}

/** Nothing is failing. */
async function rest(look: Look, { checks, pending }: CommitChecks): Promise<"done"> {
  const { store, watch, maker, asked } = look;
  const mended = maker?.repair.failures.every(({ key }) => hasPassed(checks, key));
  const held = checks.filter(({ state }) => state === "held");
  const green = mended && !pending && !checks.some(({ state, hold }) => state === "failed" || hold);

  await showVerdict(look, green ? greenAfterRepair(watch.sha) : noVerdict(watch.sha, "silent"));
  if (held.length > 0) await respondToHolds(look, held);
  else if (asked) await reply(look, nothingFailing(watch.sha), asked.comment.id);

  await updateWatch(store.db, watch, { handled: [] });
  return "done";
}
