// What an end-to-end test file shares: one GitHub stand-in, one scripted model and one running Forge.
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { prepareDataDir } from "./database.js";
import { startForge, until } from "./forge-process.js";
import { BOT, startGitHub } from "./github/index.js";
import { sandboxKind } from "./machine.js";
import { fix, project } from "./project.js";
import { startScriptedModel } from "./scripted-model.js";

export { until };

export const MODEL_KEY = "model-key-0123456789";

export const said = (repo, number) =>
  repo
    .comments(number)
    .filter(({ author }) => author === BOT)
    .map(({ body }) => body);
export const statuses = (repo, number) =>
  repo
    .comments(number)
    .filter(({ author, body }) => author === BOT && body.includes("forge:status"));
export const notices = (repo, number) =>
  said(repo, number).filter((body) => !body.includes("forge:status"));

/** A model step that holds its request open until `release(step)`. */
export function pause() {
  const gate = {};
  gate.reached = new Promise((reached) => {
    gate.step = () =>
      new Promise((release) => {
        gate.release = release;
        reached();
      });
  });
  return gate;
}

/** A command that says when it is running, and then outlasts any test. */
export const LONG_COMMAND = "touch long-command-began; sleep 600";

const learnNothing = (_request) => ({ text: '{"verdict":"none"}' });

export function useWorld({ env = {}, embedded = true } = {}) {
  let steps = [];
  let repositories = 0;

  function nextStep(request) {
    const step = steps.shift();
    if (!step) throw new Error(`No step is left for: ${request.last}`);
    return typeof step === "function" ? step(request) : step;
  }

  /** Asking costs Forge more than most tests do, so this asks when it has logged, or once a second. */
  function untilRuns(repo, what, look) {
    let last = "";

    return until(what, async () => {
      const now = `${world.forge.output.length} ${Math.floor(Date.now() / 1000)}`;
      if (now === last) return false;

      last = now;
      return look(await world.runs(repo));
    });
  }

  const world = {
    script: (...more) => steps.push(...more.flat()),
    /** Answers learning calls. A test may replace it until its end. */
    learner: learnNothing,

    async start(moreEnv = {}) {
      world.forge = await startForge({ cwd: world.dir, env: { ...world.env, ...moreEnv } });
      world.github.deliverTo(world.forge.webhookUrl);
    },

    async restart(signal = "SIGKILL", moreEnv = {}) {
      await world.forge.stop(signal);
      await world.start(moreEnv);
    },

    repository: (options = {}) =>
      world.github.createRepository({
        name: `project-${++repositories}`,
        files: project(),
        ...options,
      }),

    /** Oldest first. */
    runs: async (repo) =>
      (await world.forge.api(`/api/runs?repository=${repo.fullName}`)).reverse(),
    events: (run) => world.forge.api(`/api/runs/${run.id}/events`),

    /** Waits until the repository's `count`th run is in this state, and returns it. */
    run: (repo, count = 1, state = "finished") =>
      untilRuns(
        repo,
        `run ${count} to be ${state}`,
        (runs) => runs[count - 1]?.state === state && runs[count - 1],
      ),

    /** Deliveries for one issue are dispatched in order, so this answer comes after all before it. */
    async dispatched(repo, number) {
      const helps = () => said(repo, number).filter((body) => body.includes("What it does")).length;
      const before = helps();

      await repo.comment(number, "/forge help");
      await until("the help", () => helps() > before);
    },

    longCommandBegan: () =>
      until("the command to begin", () => {
        try {
          const paths = readdirSync(join(world.dataDir, "runs"), { recursive: true });
          return paths.some((path) => path.endsWith("long-command-began"));
        } catch {
          // Folders come and go while a run starts.
          return false;
        }
      }),

    /** Comments, and returns Forge's next new comment there. */
    async ask(repo, number, body, by = "maintainer") {
      const before = notices(repo, number).length;

      await repo.comment(number, body, by);
      return until(`an answer to ${body}`, () => notices(repo, number)[before]);
    },

    /** Waits until the run rests, having posted Forge's `count`th notice, and returns that. */
    async waiting(repo, number, count = 1) {
      const notice = await until(`notice ${count}`, () => notices(repo, number)[count - 1]);

      await untilRuns(repo, "a waiting run", (runs) => runs.at(-1).state === "waiting");
      return notice;
    },

    /** Opens an issue with the label, and has the model answer with these steps. */
    label(repo, script = fix, issue = {}) {
      world.script(script);
      return repo.openIssue({
        title: "add() subtracts",
        body: "2 + 2 is 0.",
        labels: ["forge"],
        ...issue,
      });
    },

    /** A repository in which Forge has opened a pull request. */
    async withPull(options = {}, script = fix) {
      const repo = await world.repository(options);
      const issue = await world.label(repo, script);

      await world.run(repo);
      return { repo, issue, pull: repo.pulls[0] };
    },
  };

  beforeAll(async () => {
    world.dir = realpathSync(mkdtempSync(join(tmpdir(), "forge-e2e-")));
    world.dataDir = join(world.dir, "data");
    world.github = await startGitHub({ dir: join(world.dir, "github") });
    world.model = await startScriptedModel(nextStep, (request) => world.learner(request));

    world.env = {
      ...world.github.env,
      OPENAI_BASE_URL: world.model.url,
      OPENAI_API_KEY: MODEL_KEY,
      FORGE_MODEL: "scripted",
      FORGE_MODEL_PRICE_INPUT: "1",
      FORGE_MODEL_PRICE_OUTPUT: "4",
      FORGE_DATA_DIR: world.dataDir,
      FORGE_SANDBOX: sandboxKind,
      ...env,
    };
    if (!embedded) return;

    await prepareDataDir(world.dataDir);
    await world.start();
  });

  afterEach(({ task }) => {
    const unused = steps.length;
    const refusals = world.model.refusals.splice(0);
    const log = world.forge?.output.splice(0) ?? [];
    steps = [];
    world.learner = learnNothing;
    world.model.requests.length = 0;

    if (task.result?.state === "fail") console.error([...log, ...refusals].join("\n"));
    expect({ unused, refusals, unknown: world.github.unknownRequests.splice(0) }).toEqual({
      unused: 0,
      refusals: [],
      unknown: [],
    });
  });

  afterAll(async () => {
    await world.forge?.stop();
    await world.model.close();
    await world.github.close();
    rmSync(world.dir, { recursive: true, force: true, maxRetries: 3 });
  });

  return world;
}
