// The built `forge start` with a GitHub stand-in, a scripted model and a database of its own.
import "../../test/support/loopback-guard.mjs";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import pg from "pg";
import { createSandbox } from "../../src/project/machine.js";
import { startForge } from "../../test/support/forge-process.js";
import { startGitHub } from "../../test/support/github/index.js";
import {
  type Fault,
  type RecordedRequest,
  type Reply,
  startScriptedModel,
} from "../../test/support/scripted-model.js";

export type GitHub = Awaited<ReturnType<typeof startGitHub>>;
export type Repo = Awaited<ReturnType<GitHub["createRepository"]>>;
export type Forge = Awaited<ReturnType<typeof startForge>>;

type Responder = (request: RecordedRequest) => Reply | Fault | Promise<Reply | Fault>;

export interface StageOptions {
  dir: string;
  /** A PostgreSQL server to make a database on. Without one, the store is PGlite. */
  serverUrl?: string;
  agent: Responder;
  learner: Responder;
  env?: Record<string, string>;
  nodeArgs?: string[];
}

export interface Stage {
  github: GitHub;
  /** The newest process. */
  forge: Forge;
  dataDir: string;
  databaseUrl: string | undefined;
  /** What the model has refused to answer. */
  refusals: string[];
  /** Until the next start, deliveries fail as they do when nothing listens. */
  kill(): Promise<void>;
  start(): Promise<void>;
  close(): Promise<void>;
}

export async function setStage(options: StageOptions): Promise<Stage> {
  const { dir, serverUrl, nodeArgs } = options;
  const database = serverUrl ? await createDatabase(serverUrl) : undefined;
  const github = await startGitHub({ dir: join(dir, "github"), pageSize: 100 });
  const model = await startScriptedModel(options.agent, options.learner);
  github.fail({ path: /^\/down$/, status: 0, times: Number.POSITIVE_INFINITY });

  const env = {
    ...github.env,
    ...(database && { DATABASE_URL: database.url }),
    OPENAI_BASE_URL: model.url,
    FORGE_MODEL: "scripted",
    FORGE_SANDBOX: await bestSandbox(),
    ...options.env,
  };

  async function startProcess(dataDir: string): Promise<Forge> {
    // Each process has another port, and must not ask for deliveries before GitHub knows it.
    const asking = github.hold({ path: /hook\/deliveries$/ });
    const forge = await startForge({
      cwd: dir,
      nodeArgs,
      env: { ...env, FORGE_DATA_DIR: dataDir },
    });

    github.deliverTo(forge.webhookUrl);
    asking.release();
    return forge;
  }

  async function release(): Promise<void> {
    await model.close();
    await github.close();
    await database?.drop();
  }

  const dataDir = join(dir, "data");
  const stage: Stage = {
    github,
    forge: await startProcess(dataDir).catch(async (error: unknown) => {
      await release();
      throw error;
    }),
    dataDir,
    databaseUrl: database?.url,
    refusals: model.refusals,

    async kill() {
      github.deliverTo(`${github.url}/down`);
      await stage.forge.stop("SIGKILL");
    },
    async start() {
      stage.forge = await startProcess(stage.dataDir);
    },
    async close() {
      await stage.forge.stop();
      await release();
    },
  };
  return stage;
}

function bestSandbox(): Promise<string> {
  return createSandbox({ kind: "bubblewrap" }).then(
    () => "bubblewrap",
    () => "none",
  );
}

async function createDatabase(serverUrl: string): Promise<{ url: string; drop(): Promise<void> }> {
  async function execute(statement: string): Promise<void> {
    const client = new pg.Client({ connectionString: serverUrl });
    await client.connect();
    await client.query(statement).finally(() => client.end());
  }

  const name = `forge_bench_${randomBytes(6).toString("hex")}`;
  await execute(`create database ${name}`);

  const url = new URL(serverUrl);
  url.pathname = `/${name}`;
  return { url: url.href, drop: () => execute(`drop database ${name} with (force)`) };
}
