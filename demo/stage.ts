// What the acts share: the built App as a process, the GitHub stand-in, a model and a repository.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, UserError } from "../src/domain/errors.js";
import { createSandbox } from "../src/project/machine.js";
import { startForge } from "../test/support/forge-process.js";
import { startGitHub } from "../test/support/github/index.js";
import { type ScriptedModel, startScriptedModel } from "../test/support/scripted-model.js";
import { learnFromReview } from "./learner.js";
import { PROJECT } from "./project.js";
import { say } from "./terminal.js";

type GitHub = Awaited<ReturnType<typeof startGitHub>>;

export interface Stage {
  github: GitHub;
  repo: Awaited<ReturnType<GitHub["createRepository"]>>;
  forge: Awaited<ReturnType<typeof startForge>>;
  /** Absent when a real model does the work. */
  script?: ScriptedModel;
  /** Whether commands run in a sandbox. */
  confined: boolean;
  /** The ids of the runs that acts have followed. */
  followed: Set<string>;
}

/** Registers something to undo when the demo ends, however it ends. */
export type Defer = (undo: () => unknown) => void;

const MODEL_VARIABLE = /^(FORGE_MODEL|OPENAI_|NODE_EXTRA_CA_CERTS$)/;

/** Made up, in dollars per million tokens, so that the reports and the dashboard have costs to show. */
const SCRIPT_PRICE = { FORGE_MODEL_PRICE_INPUT: "3", FORGE_MODEL_PRICE_OUTPUT: "15" };

export async function setStage(defer: Defer): Promise<Stage> {
  const realModel = process.env.FORGE_MODEL?.trim();

  say("Forge, git and the project's tests are real here. GitHub is a local stand-in.");
  say(
    realModel
      ? `The model is ${realModel}, from FORGE_MODEL. Its provider may charge for this.`
      : "The model is scripted. Its price is made up. To use a real one, set FORGE_MODEL and " +
          "OPENAI_API_KEY (or OPENAI_BASE_URL).",
  );
  const sandbox = await chooseSandbox(!realModel);

  const dir = realpathSync(mkdtempSync(join(tmpdir(), "forge-demo-")));
  defer(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));

  const github = await startGitHub({ dir: join(dir, "github") });
  defer(() => github.close());

  const script = realModel ? undefined : await startScriptedModel([], learnFromReview);
  defer(() => script?.close());

  say("Starting Forge with a new database.");
  const env = {
    ...github.env,
    ...modelSettings(script),
    FORGE_DATA_DIR: join(dir, "data"),
    FORGE_SANDBOX: sandbox,
  };
  const starting = startForge({ cwd: dir, env, guarded: !realModel });
  // An interruption can come while it starts.
  defer(async () => (await starting.catch(() => undefined))?.stop());

  const forge = await starting;
  github.deliverTo(forge.webhookUrl);
  const repo = await github.createRepository({ name: "split-bill", files: PROJECT });
  return { github, repo, forge, script, confined: sandbox !== "none", followed: new Set() };
}

/** A script's commands are known, so they alone may run unconfined. */
async function chooseSandbox(scripted: boolean): Promise<"bubblewrap" | "none"> {
  try {
    await createSandbox({ kind: "bubblewrap" });
    say("Commands run in a bubblewrap sandbox.");
    return "bubblewrap";
  } catch (error) {
    if (!scripted) {
      throw new UserError(
        `${messageOf(error)}\nThe demo ignores FORGE_SANDBOX: it never runs a real model's ` +
          "commands unconfined. Unset FORGE_MODEL to use the script.",
      );
    }

    say("bubblewrap is missing or cannot start, so the script's commands run with no sandbox.");
    return "none";
  }
}

function modelSettings(script: ScriptedModel | undefined): NodeJS.ProcessEnv {
  if (script) return { FORGE_MODEL: "scripted", OPENAI_BASE_URL: script.url, ...SCRIPT_PRICE };

  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => MODEL_VARIABLE.test(name)),
  );
}
