// The built `forge start` on a new embedded store, between the GitHub stand-in and a scripted model.
import { join } from "node:path";
import { startForge, until } from "../../test/support/forge-process.js";
import { startGitHub } from "../../test/support/github/index.js";
import {
  type Script,
  type ScriptedModel,
  startScriptedModel,
} from "../../test/support/scripted-model.js";
import { buildProduct } from "./product.js";
import { scratchDir } from "./scratch.js";

/** The limit only catches hangs. */
const PATIENCE_MS = 30 * 60_000;

type GitHub = Awaited<ReturnType<typeof startGitHub>>;
export type Repository = Awaited<ReturnType<GitHub["createRepository"]>>;

export interface Stage {
  dir: string;
  dataDir: string;
  github: GitHub;
  model: ScriptedModel;
  forge: Awaited<ReturnType<typeof startForge>>;
  /** Waits until this many runs have ended and left the disk, and returns how each ended. */
  settled(runs: number): Promise<string[]>;
}

export async function withStage<T>(
  options: { script: Script; env?: Record<string, string> },
  use: (stage: Stage) => Promise<T>,
): Promise<T> {
  buildProduct();
  const dir = scratchDir();
  const dataDir = join(dir, "data");
  const github = await startGitHub({ dir: join(dir, "github"), pageSize: 100 });
  const model = await startScriptedModel(options.script, () => ({ text: '{"verdict":"none"}' }));

  const forge = await startForge({
    cwd: dir,
    env: {
      ...github.env,
      OPENAI_BASE_URL: model.url,
      FORGE_MODEL: "scripted",
      FORGE_MODEL_PRICE_INPUT: "0.01",
      FORGE_MODEL_PRICE_OUTPUT: "0.04",
      FORGE_DATA_DIR: dataDir,
      FORGE_SANDBOX: "bubblewrap",
      ...options.env,
    },
  });
  github.deliverTo(forge.webhookUrl);

  // From the log, since asking the API would be more work for the process under measurement.
  function conclusions(): string[] {
    const failure =
      model.refusals[0] ?? forge.output.find((line) => /"level":"(error|fatal)"/.test(line));
    if (failure) throw new Error(`The benchmark cannot go on: ${failure}`);

    return forge.output.flatMap((line) => /"conclusion":"(\w+)"/.exec(line)?.[1] ?? []);
  }

  async function settled(runs: number): Promise<string[]> {
    await until(`${runs} runs to end`, () => conclusions().length >= runs, PATIENCE_MS);
    return conclusions();
  }

  try {
    return await use({ dir, dataDir, github, model, forge, settled });
  } finally {
    await forge.stop();
    await model.close();
    await github.close();
  }
}
