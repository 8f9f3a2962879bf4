// `forge doctor` without `--repo`: what `forge start` needs, beyond the machine.
import type { Environment } from "../../config/environment.js";
import { parseModelSettings } from "../../config/model.js";
import { tryModel } from "../../server/setup/model-trial.js";
import type { Redactor } from "../../text/redact.js";
import { type Diagnosis, type Examine, fail, ok, warn } from "./check.js";
import { checkDatabase } from "./database.js";
import { examineGitHub } from "./github.js";

export async function examineService(
  examine: Examine,
  env: Environment,
  dataDir: string | undefined,
  redactor: Redactor,
): Promise<void> {
  await examine("Database", () => checkDatabase(env.DATABASE_URL?.trim(), dataDir));
  await examineGitHub(examine, env, redactor);
  await examine("Model", () => checkModel(env));
}

async function checkModel(env: Environment): Promise<Diagnosis> {
  const settings = parseModelSettings(env);
  const trial = await tryModel(settings);
  if (!trial.ok) return fail(trial.problem);

  const worked = `${settings.name} called a tool`;
  if (trial.priced) return ok(worked);

  return warn(
    `${worked}, but its price is unknown, so dollar budgets do not apply. ` +
      "Set FORGE_MODEL_PRICE_INPUT and FORGE_MODEL_PRICE_OUTPUT.",
  );
}
