// A few seeds of bench/crashes, and proof that its audit can fail.
import { describe, expect, test } from "vitest";
import { audit } from "../../bench/crashes/audit.js";
import { planWaves } from "../../bench/crashes/plan.js";
import { play } from "../../bench/crashes/scenario.js";
import { complaintsAbout } from "../../bench/crashes/summary.js";
import { postgresTest } from "../support/database.js";
import { BOT } from "../support/github/index.js";
import { tempDir } from "../support/temp.js";
import { statuses, useWorld } from "../support/world.js";

async function expectAllToHold(seed, serverUrl) {
  const { runs, faults } = await play({
    waves: planWaves(4, seed),
    seed,
    serverUrl,
    dir: tempDir(),
  });

  expect(runs).toHaveLength(4);
  expect(faults).not.toEqual([]);
  for (const run of runs) expect(complaintsAbout(run), JSON.stringify(run, null, 2)).toEqual([]);
}

test.each(["b", "d"])(
  "runs that are killed while GitHub fails lose nothing and repeat nothing (seed %s)",
  (seed) => expectAllToHold(seed),
);

postgresTest("they also do on PostgreSQL, after a restart on an empty disk", () =>
  expectAllToHold("a", process.env.FORGE_TEST_DATABASE_URL),
);

describe("the audit", () => {
  const world = useWorld();
  const job = { kind: "issue" };

  test("passes a sound run, and names each duplicate that is planted on it", async () => {
    const { repo, issue, pull } = await world.withPull();
    const runs = await world.runs(repo);
    expect(audit({ job, repo }, runs)).toEqual({ missing: [], duplicates: [], against: [] });

    const stopped = { ...job, word: { act: "stops", during: { request: "push", nth: 1 } } };
    expect(audit({ job: stopped, repo }, runs, ["pull request"])).toMatchObject({
      against: ["pull request"],
      missing: ["a comment on the stop", "a stopped run"],
    });

    world.github.deliverTo(null);
    await repo.comment(issue.number, statuses(repo, issue.number)[0].body, BOT);
    await repo.comment(pull.number, "Once more.", BOT);
    await repo.openPull({ head: "again", files: { "again.md": "Again\n" }, by: BOT });

    const remark = { path: "src/add.js", line: 1, body: "Why?" };
    const { threads } = await repo.review(pull.number, { comments: [remark] });
    for (const reply of ["Because.", "Because."]) await repo.replyInThread(threads[0], reply, BOT);

    expect(audit({ job, repo }, [...runs, ...runs]).duplicates).toEqual([
      "runs",
      "pull requests",
      "status comments",
      "commits",
      "other comments",
      "thread replies",
    ]);
    world.github.deliverTo(world.forge.webhookUrl);
  });

  test("counts a run as lost that ended without its pull request", async () => {
    const repo = await world.repository();
    repo.rejectPushes("No.");
    await world.label(repo);
    await world.run(repo);

    expect(audit({ job, repo }, await world.runs(repo)).missing).toEqual(
      expect.arrayContaining(["pull requests", "commits", "a published run", "a final status"]),
    );
  });
});
