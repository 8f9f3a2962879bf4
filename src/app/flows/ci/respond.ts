import type { RepositoryConfig } from "../../../config/repository.js";
import { type Check, fingerprintSchema } from "../../../domain/ci-check.js";
import { rerunFailedJobs } from "../../../github/actions.js";
import { commentOnce } from "../../../github/comments.js";
import { hasLabel, sameLabel } from "../../../github/labels.js";
import { getPull } from "../../../github/pulls.js";
import { findOptIn, recentFlakes, updateWatch } from "../../../store/queries/ci.js";
import { findPullRequest } from "../../../store/queries/pull-requests.js";
import { liveRunOnBranch } from "../../../store/queries/runs.js";
import { shortSha } from "../../../text/words.js";
import { loadConfig, reply } from "../../dispatch/context.js";
import { queueRun } from "../../dispatch/queue-run.js";
import { line } from "../../report/sections.js";
import { commentKey } from "../../shared/enqueue.js";
import { requestOf } from "../../shared/request.js";
import { background } from "../shared/background.js";
import { type Look, showVerdict } from "./context.js";
import { type Decision, decide } from "./diagnosis/decide.js";
import { type CheckEvidence, failureOf } from "./diagnosis/evidence.js";
import { repairTask } from "./diagnosis/task.js";
import { evidenceOnBase, gatherEvidence } from "./gather.js";
import { failuresSeen } from "./learn.js";
import {
  baseNotice,
  diagnosis,
  type Held,
  holdNotice,
  redAfterRepair,
  rerunNotice,
} from "./report.js";

/** `moved`: the pull request changed while its logs were read, so nothing was done. */
type Next = "done" | "rerunning" | "moved";

/** Decides whose fault the failures are, and acts on that. Each result is acted on once. */
export async function respondToFailure(look: Look, failed: Check[], all: Check[]): Promise<Next> {
  const { store, client, watch, asked, fromHere } = look;
  const isNews = fromHere.length === 0 && failed.some(({ id }) => !watch.handled?.includes(id));
  if (!asked && !isNews) return "done";

  const loaded = await loadConfig(client);
  if (!loaded.ok || !(await isWanted(look, loaded.config))) {
    await showVerdict(look, redAfterRepair(watch.sha, failed));
    return "done";
  }

  const failures = await gatherEvidence(client, failed, all);
  const decision = await judge(look, failures, loaded.config);
  if (await hasMoved(look)) return "moved";

  const earlier = failuresSeen(watch).filter(({ key }) => !failures.some((it) => it.key === key));
  await updateWatch(store.db, watch, { failures: [...earlier, ...failures.map(failureOf)] });

  // Unless a person has just overruled it, and a repair takes it on.
  const taken = "failures" in decision ? decision.failures : [];
  const left = failures.filter((it) => !it.hold || !taken.includes(it));
  await tellOfHolds(look, [...left, ...all.filter(({ hold }) => hold)]);

  const next = await act(look, decision, loaded.config);
  if (decision.action !== "repair") await showVerdict(look, redAfterRepair(watch.sha, failures));

  await updateWatch(store.db, watch, { handled: failed.map(({ id }) => id) });
  return next;
}

/** Nothing has failed, but these checks wait for a person. */
export async function respondToHolds(look: Look, held: Check[]): Promise<void> {
  const loaded = await loadConfig(look.client);
  if (loaded.ok && (await isWanted(look, loaded.config))) await tellOfHolds(look, held);
}

/** Once for a commit, and again for whoever asks. */
async function tellOfHolds(look: Look, checks: readonly Held[]): Promise<void> {
  const { watch, asked } = look;
  const text = holdNotice(watch.sha, checks);
  if (text) await reply(look, text, `${asked?.comment.id ?? watch.sha}/held`);
}

/** A `/forge fix` covers the repairs that follow from it. */
async function isWanted(look: Look, { ci, label }: RepositoryConfig): Promise<boolean> {
  const { store, watch, pull, asked, repairs } = look;
  if (asked || repairs.some(({ run }) => requestOf(run).trigger.type === "command")) return true;
  if (ci.repair === "off") return false;
  if (await findPullRequest(store.db, watch.repositoryId, pull.number)) return true;

  const labelled = ci.repair === "labelled" && hasLabel(pull, label);
  const optIn = await findOptIn(store.db, watch.repositoryId, pull.number);
  return labelled && !!optIn && sameLabel(optIn.label, label);
}

async function judge(
  { store, client, watch, asked, maker, repairs, unasked }: Look,
  failures: CheckEvidence[],
  config: RepositoryConfig,
): Promise<Decision> {
  const checks = failures.map(({ check }) => check);
  const flakes = await recentFlakes(store.db, watch.repositoryId, new Date());

  return decide({
    failures,
    onBase: await evidenceOnBase(client, watch.pullNumber, checks),
    flakes: flakes.map((it) => ({ ...it, fingerprint: fingerprintSchema.parse(it.fingerprint) })),
    repaired: maker?.repair.failures ?? [],
    repairs: repairs.length,
    unasked,
    maxRepairs: config.ci.max_attempts,
    asked: asked ? (watch.declined ? "again" : "once") : "no",
  });
}

async function hasMoved({ store, client, watch, pull }: Look): Promise<boolean> {
  const { open, headSha, labels } = await getPull(client, pull.number);
  const live = await liveRunOnBranch(store.db, watch.repositoryId, watch.branch);

  return !!live || !open || headSha !== watch.sha || pull.labels.some((it) => !labels.includes(it));
}

async function act(look: Look, decision: Decision, config: RepositoryConfig): Promise<Next> {
  const { watch, pull, repairs } = look;

  switch (decision.action) {
    case "repair":
      return startRepair(look, decision, config);
    case "rerun":
      if (await rerun(look, decision.failures)) return "rerunning";
      return act(look, { ...decision, action: "stop", reason: "no_rerun" }, config);
    case "leave_to_person":
      await updateWatch(look.store.db, watch, { declined: true });
      return "done";
    case "blame_base":
      return decline(look, "base", baseNotice(watch.sha, pull.base, decision.inherited));
    case "stop": {
      const tried = repairs.toReversed().map(({ state }) => {
        const what = line(state?.plan?.summary ?? "No plan was made.");
        return state?.pushed ? `${shortSha(state.pushed.commit)}: ${what}` : what;
      });
      return decline(look, decision.reason, diagnosis(watch.sha, decision, tried));
    }
  }
}

async function decline(look: Look, reason: string, text: string): Promise<Next> {
  await reply(look, text, `${look.watch.sha}/${reason}`);
  await updateWatch(look.store.db, look.watch, { declined: true });
  return "done";
}

async function rerun({ store, client, watch }: Look, failures: CheckEvidence[]): Promise<boolean> {
  const accepted: CheckEvidence[] = [];

  for (const runId of new Set(failures.flatMap(({ check }) => check.workflowRun?.id ?? []))) {
    if (!(await rerunFailedJobs(client, runId))) continue;
    accepted.push(...failures.filter(({ check }) => check.workflowRun?.id === runId));
  }
  if (accepted.length === 0) return false;

  await updateWatch(store.db, watch, { rerun: accepted.map(({ check }) => check.id) });

  // Nobody need act on this, so it mentions nobody.
  const key = commentKey("rerun", watch.sha);
  await commentOnce(client, watch.pullNumber, key, rerunNotice(watch.sha, accepted));
  return true;
}

async function startRepair(
  look: Look,
  { failures, inherited }: { failures: CheckEvidence[] } & Pick<Decision, "inherited">,
  config: RepositoryConfig,
): Promise<Next> {
  const { store, watch, pull, asked, repairs, maker } = look;
  const own = await findPullRequest(store.db, watch.repositoryId, pull.number);
  const known = await background(look, pull);

  const { task, repair } = repairTask({
    pull,
    ordinal: repairs.length + 1,
    failures,
    excused: inherited.map(({ failure }) => failure.name),
    instruction:
      asked && "text" in asked.command
        ? { author: asked.sender, text: asked.command.text }
        : undefined,
    // Forge's own pull request goes on showing its issue's criteria.
    inherited: own ? known.inherited : [],
    background: known.background,
  });

  await queueRun(
    { ...look, trigger: asked ?? look.trigger },
    {
      kind: "ci",
      branch: pull.head,
      subject: pull.number,
      base: pull.base,
      covered: [],
      sharedStatusId: maker?.run.statusCommentId,
      config,
      task,
      repair,
    },
  );
  return "done";
}
