import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { createPostgresDatabase, onPostgresServer, postgresTest } from "../support/database.js";
import { startForge } from "../support/forge-process.js";
import { commit, done, editFix, FIXED, planFix } from "../support/project.js";
import { notices, pause, said, statuses, until, useWorld } from "../support/world.js";

const logged = (forge, text) =>
  until(`Forge to log "${text}"`, () => forge.output.some((line) => line.includes(text)));

/** Starts a run, and resolves when its work is committed and the model is about to finish. */
async function almostDone(world, repo) {
  const last = pause();
  const issue = await world.label(repo, [planFix, editFix, commit(), last.step]);

  await last.reached;
  return { number: issue.number, finish: () => last.release(done) };
}

describe("one process", () => {
  const limits = { FORGE_DAILY_BUDGET_USD: "3", FORGE_RUNS_PER_PULL: "1" };
  const world = useWorld({ env: { ...limits, FORGE_MODEL_PRICE_OUTPUT: "1000" } });

  test("work outlasts a suspension, a rename and a revoked permission, and is paid for once", async () => {
    const repo = await world.repository();
    const { number, finish } = await almostDone(world, repo);

    const lift = world.github.suspend(repo);
    finish();
    await logged(world.forge, "Run postponed");

    world.github.rename(repo, "renamed");
    world.github.setPermission("contents", "read");
    lift();

    expect(await world.run(repo)).toMatchObject({ result: "unpublished", crashes: 0 });
    expect(notices(repo, number)).toEqual([expect.stringContaining("lacks write access")]);

    // This time the name changes under a run that is already at work.
    world.github.setPermission("contents", "write");
    const opening = world.github.hold({ method: "POST", path: /\/pulls$/ });
    await repo.comment(number, "/forge retry");
    await opening.reached;
    world.github.rename(repo, "renamed-again");
    opening.release();

    expect(await world.run(repo)).toMatchObject({ result: "published" });
    expect(repo.pulls).toHaveLength(1);
    expect(repo.readFile(repo.pulls[0].head, "src/add.js").toString()).toBe(FIXED);
    expect(world.model.requests).toHaveLength(4);
  });

  test("a fetch or a push that fails is repeated at once, and costs the run no attempt", async () => {
    const repo = await world.repository();
    const { finish } = await almostDone(world, repo);

    const pushing = { method: "POST", path: /receive-pack$/ };
    world.github.fail({ ...pushing, status: 401 });
    world.github.fail({ ...pushing, status: 502, afterEffect: true });
    finish();

    expect(await world.run(repo)).toMatchObject({ result: "published", attempt: 1 });
    expect(repo.pushes).toHaveLength(1);

    const other = await world.repository();
    const queued = world.github.hold({ method: "POST", path: /\/comments$/ });
    await world.label(other);
    await queued.reached;
    world.github.fail({ path: /info\/refs$/, status: 502, times: 2 });
    queued.release();

    expect(await world.run(other)).toMatchObject({ result: "published", attempt: 1 });
  });

  test("a repository that git cannot fetch ends the run with git's reason", async () => {
    const repo = await world.repository();
    const outage = world.github.fail({ path: /info\/refs$/, status: 503, times: 99 });
    const { number } = await world.label(repo, []);

    expect(await world.run(repo)).toMatchObject({ result: "failed" });
    expect(notices(repo, number)).toEqual([expect.stringMatching(/Could not fetch.*503/)]);
    outage.clear();
  });

  test("the work for a deleted repository is kept as a patch", async () => {
    const repo = await world.repository();
    const { finish } = await almostDone(world, repo);

    world.github.deleteRepository(repo);
    finish();

    const run = await world.run(repo);
    const patch = await world.forge.request(`/api/runs/${run.id}/patch`);
    expect(await patch.text()).toContain(`+${FIXED}`);
    await logged(world.forge, "The repository was deleted");
  });

  test("a model outage leaves the work as a draft, and runs are capped", async () => {
    const repo = await world.repository();
    const outage = Array(6).fill({ status: 503, headers: { "retry-after": "0" }, body: {} });
    const { number } = await world.label(repo, [planFix, editFix, ...outage]);

    expect(await world.run(repo)).toMatchObject({ result: "draft" });
    expect(notices(repo, number)).toEqual([expect.stringContaining("busy or failing")]);
    expect(repo.readFile(repo.pulls[0].head, "src/add.js").toString()).toBe(FIXED);

    await repo.close(repo.pulls[0].number);
    expect(await world.ask(repo, number, "/forge run")).toContain("FORGE_RUNS_PER_PULL");
    expect(await world.runs(repo)).toHaveLength(1);
  });

  test("a spent daily budget ends the run with its work kept, and refuses the next", async () => {
    const repo = await world.repository();
    const costly = { ...editFix, text: "word ".repeat(2400) };
    const first = await world.label(repo, [planFix, costly]);

    expect(await world.run(repo)).toMatchObject({ result: "draft" });
    expect(notices(repo, first.number)).toEqual([expect.stringContaining("daily budget of")]);

    const second = await world.label(repo, []);
    await world.dispatched(repo, second.number);
    expect(said(repo, second.number).slice(0, -1)).toEqual([
      expect.stringContaining("Forge did not start. This installation's daily budget of $3"),
    ]);
    expect(await world.runs(repo)).toHaveLength(1);
  });
});

describe("two web processes and two workers that share only PostgreSQL", () => {
  const world = useWorld({ embedded: false });

  async function startWorker(name) {
    const dataDir = join(world.dir, name);
    const env = { ...world.env, FORGE_DATA_DIR: dataDir };
    const worker = await startForge({ cwd: world.dir, args: ["--role", "worker"], env });

    onTestFinished(() => worker.stop("SIGKILL"));
    return { ...worker, dataDir };
  }

  postgresTest(
    "a missed label, a killed worker and lost connections give one pull request",
    async () => {
      const databaseUrl = await createPostgresDatabase();
      world.env.DATABASE_URL = databaseUrl;

      const repo = await world.repository();
      const [beforeKill, beforeCut] = [pause(), pause()];
      const script = [planFix, editFix, beforeKill.step, beforeCut.step, done];

      // Forge is down: these deliveries are cut off by a server that is not it.
      world.github.deliverTo(`${world.github.url}/down`);
      const down = world.github.fail({ path: /^\/down$/, status: 0, times: 99 });
      const issue = await world.label(repo, script);
      down.clear();

      const asking = world.github.hold({ path: /hook\/deliveries$/ });
      const [web, ...workers] = await Promise.all([
        startForge({ cwd: world.dir, args: ["--role", "web"], env: world.env }),
        startWorker("first"),
        startWorker("second"),
      ]);
      world.forge = web;
      onTestFinished(() => web.stop());
      world.github.deliverTo(web.webhookUrl);
      asking.release();

      await beforeKill.reached;

      // Another web process knows the same deliveries, and the same runs.
      const otherDisk = { ...world.env, FORGE_DATA_DIR: join(world.dir, "other-web") };
      const otherWeb = await startForge({
        cwd: world.dir,
        args: ["--role", "web"],
        env: otherDisk,
      });
      onTestFinished(() => otherWeb.stop());
      world.github.deliverTo(otherWeb.webhookUrl);
      for (const delivery of [...world.github.deliveries]) {
        expect((await world.github.redeliver(delivery)).status).toBe(200);
      }
      expect(await otherWeb.api("/api/runs")).toMatchObject([{ state: "running" }]);

      const isWorking = ({ output }) => output.some((line) => line.includes("Run started"));
      const victim = await until("a worker's log", () => workers.find(isWorking));
      const survivor = workers.find((worker) => worker !== victim);
      expect(readdirSync(survivor.dataDir)).not.toContain("mirrors");
      await victim.stop("SIGKILL");

      await beforeCut.reached;
      await onPostgresServer(
        `select pg_terminate_backend(pid, 5000) from pg_stat_activity
       where datname = '${new URL(databaseUrl).pathname.slice(1)}'`,
      );
      beforeCut.release(commit());

      await logged(survivor, "Run settled");
      expect(await world.run(repo)).toMatchObject({ result: "published" });
      expect(repo.pulls).toHaveLength(1);
      expect(repo.readFile(repo.pulls[0].head, "src/add.js").toString()).toBe(FIXED);
      expect(await world.runs(repo)).toHaveLength(1);
      expect(statuses(repo, issue.number)).toHaveLength(1);
      expect(notices(repo, issue.number)).toEqual([]);
      expect(await survivor.stop()).toBe(0);
    },
  );
});
