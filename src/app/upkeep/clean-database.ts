import { messageOf } from "../../domain/errors.js";
import { FLOWS } from "../../domain/flow.js";
import { getPull } from "../../github/pulls.js";
import { AccessError, unless } from "../../github/transport.js";
import { latestPullRequestForIssue } from "../../store/queries/pull-requests.js";
import {
  deleteBranchHistory,
  deleteOldDeliveries,
  deleteOldSpending,
  dormantBranches,
  keepBranch,
} from "../../store/queries/retention.js";
import type { Run } from "../../store/queries/runs.js";
import { requestOf } from "../shared/request.js";
import type { Services } from "../shared/services.js";

/** Twice as long as GitHub resends, so that a repeated delivery is always recognised. */
const DELIVERY_DAYS = 14;

/** Each can cost calls to GitHub. */
const BRANCHES_PER_ROUND = 200;

type Cleaner = Pick<Services, "settings" | "store" | "github" | "log">;

/** Deletes what has outlived its retention. Safe beside other workers that do the same. */
export async function cleanDatabase(services: Cleaner): Promise<void> {
  const { store, log } = services;
  const { retentionDays } = services.settings;

  for (const run of await dormantBranches(store.db, retentionDays, BRANCHES_PER_ROUND)) {
    try {
      // Later runs on a pull request read the earlier ones' criteria, journals and pushes.
      if (await hasOpenPull(services, run)) await keepBranch(store.db, run);
      else await store.transaction((tx) => deleteBranchHistory(tx, run, retentionDays));
    } catch (error) {
      log.warn({ run: run.id }, `An old run was not deleted. ${messageOf(error)}`);
    }
  }

  await deleteOldDeliveries(store.db, DELIVERY_DAYS);
  await deleteOldSpending(store.db, retentionDays);
}

async function hasOpenPull({ store, github }: Cleaner, run: Run): Promise<boolean> {
  const number =
    FLOWS[run.kind].subject === "issue"
      ? (await latestPullRequestForIssue(store.db, run.repositoryId, run.subject))?.number
      : run.subject;
  if (number === undefined) return false;

  try {
    const client = await github.open(await github.locate(requestOf(run).repository));
    const pull = await unless([404, 410], getPull(client, number));
    return !!pull?.open && pull.head === run.branch;
  } catch (error) {
    if (error instanceof AccessError && error.reason === "gone") return false;
    throw error;
  }
}
