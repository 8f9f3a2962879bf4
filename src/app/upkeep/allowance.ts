// What the operator allows: dollars per installation and day, and runs per issue or pull request.
import type { Model } from "../../domain/model.js";
import type { Repository } from "../../domain/repository.js";
import { countRunsFor } from "../../store/queries/runs.js";
import { spentToday } from "../../store/queries/spending.js";
import { count } from "../../text/words.js";
import type { Services } from "../shared/services.js";

type Ledger = Pick<Services, "settings" | "store">;

/** Why no new run may start on this issue or pull request, if so. */
export async function whyNoRun(
  services: Ledger,
  repository: Repository,
  subject: number,
): Promise<string | undefined> {
  const { runsPerPull } = services.settings;

  if ((await countRunsFor(services.store.db, repository.id, subject)) >= runsPerPull) {
    return (
      `Forge has made ${count(runsPerPull, "run")} here, which is its limit ` +
      "(`FORGE_RUNS_PER_PULL`). The operator can raise it."
    );
  }

  const spent = await budgetSpent(services, repository.installationId);
  return spent && `Forge did not start. ${spent} Ask again then.`;
}

/**
 * A model that refuses once the day's budget is spent. It looks before each request, because runs
 * on other machines draw on the same budget.
 */
export function meteredModel(services: Ledger & { model: Model }, installationId: string): Model {
  const { model } = services;

  return {
    name: model.name,
    contextTokens: model.contextTokens,

    async complete(request) {
      const message = await budgetSpent(services, installationId);
      return message ? { ok: false, failure: { kind: "quota", message } } : model.complete(request);
    },
  };
}

async function budgetSpent(
  { settings: { dailyBudgetUsd }, store }: Ledger,
  installationId: string,
): Promise<string | undefined> {
  if (dailyBudgetUsd === undefined) return undefined;
  if ((await spentToday(store.db, installationId)) < dailyBudgetUsd) return undefined;

  return `This installation's daily budget of $${dailyBudgetUsd} is spent. It renews at 00:00 UTC.`;
}
