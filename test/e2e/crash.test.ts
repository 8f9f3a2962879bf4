import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createPostgresDatabase, postgresTest } from "../support/database.js";
import { commit, done, editFix, FIXED, planFix, project, shell } from "../support/project.js";
import { LONG_COMMAND, notices, pause, said, statuses, until, useWorld } from "../support/world.js";
import { finish, personsPull, remark, renameAndAnswer } from "./revision.js";

/** Only the database is left of the process. */
async function crash(world) {
  await world.forge.stop("SIGKILL");

  for (const folder of ["runs", "mirrors"]) {
    rmSync(join(world.dataDir, folder), { recursive: true, maxRetries: 5 });
  }
  await world.start();
}

function expectOnePull(repo, issue) {
  expect(repo.pulls).toHaveLength(1);
  expect(repo.readFile(repo.pulls[0].head, "src/add.js").toString()).toBe(FIXED);
  expect(statuses(repo, issue.number).map(({ body }) => body)).toEqual([
    expect.stringContaining(`Opened #${repo.pulls[0].number}`),
  ]);
}

describe("with the embedded database", () => {
  const world = useWorld();

  test("a run that is killed in a command, in a model request and as its pull request opens resumes each time", async () => {
    const repo = await world.repository();
    const request = pause();
    const opening = world.github.hold({ method: "POST", path: /\/pulls$/, afterEffect: true });
    const script = [planFix, editFix, shell(LONG_COMMAND), request.step, commit(), done];
    const issue = await world.label(repo, script);

    await world.longCommandBegan();
    await crash(world);
    await request.reached;
    await crash(world);
    await opening.reached;
    await crash(world);

    expect(await world.run(repo)).toMatchObject({ result: "published", crashes: 3 });
    expectOnePull(repo, issue);
    expect(said(repo, issue.number)).toHaveLength(1);
    expect(repo.pushes).toHaveLength(1);

    // Only the request that got no answer is made again.
    const { requests } = world.model;
    expect(requests.map(({ turn }) => turn)).toEqual([0, 1, 2, 3, 3, 4]);
    expect(requests[3].last).toContain("interrupted");
    expect(requests[4].messages).toEqual(requests[3].messages);
  });

  test("a revision that is killed as its push lands, and as it replies, pushes and replies once", async () => {
    const { repo, pull, number } = await personsPull(world);
    const push = world.github.hold({ method: "POST", path: /receive-pack$/, afterEffect: true });
    const reply = world.github.hold({ body: /ReviewThreadReply/, afterEffect: true });

    world.script(renameAndAnswer, finish);
    await repo.review(number, { body: "/forge revise", comments: [remark("Name these.")] });
    await push.reached;
    await crash(world);
    await reply.reached;

    // Work that has landed is not put back when a person takes it off again.
    const replaced = await repo.push({ branch: pull.head, force: true, files: { "a.md": "A\n" } });
    await crash(world);

    expect(await world.run(repo)).toMatchObject({ result: "published" });
    expect(repo.head(pull.head)).toBe(replaced);
    expect(repo.threads(number)).toMatchObject([{ resolved: true, comments: [{}, {}] }]);
    expect(said(repo, number)).toHaveLength(1);
  });

  test("a repository's first run teaches its lesson although it was killed as it fetched", async () => {
    const { repo, number } = await personsPull(world);
    const fetching = world.github.hold({ method: "POST", path: /upload-pack$/ });
    world.learner = () => ({
      text: JSON.stringify({ verdict: "new", text: "Name each operand." }),
    });

    world.script(renameAndAnswer, finish);
    await repo.review(number, { body: "/forge revise", comments: [remark("Name these.")] });
    await fetching.reached;
    await crash(world);

    expect(await world.run(repo)).toMatchObject({ result: "published", crashes: 1 });
    const learnt = await until("a lesson", () =>
      said(repo, number).find((it) => it.includes("learnt")),
    );
    expect(learnt).toContain("**L1** Name each operand.");
  });

  test("SIGTERM exits 0 and hands the run back, and an approval works after a restart", async () => {
    const repo = await world.repository({ files: project({}, "approval: diff") });
    const issue = await world.label(repo, [planFix, editFix, shell(LONG_COMMAND), commit(), done]);

    await world.longCommandBegan();
    expect(await world.forge.stop("SIGTERM")).toBe(0);
    await world.start();

    expect(await world.waiting(repo, issue.number)).toContain(`+${FIXED}`);
    expect(repo.branches()).toEqual(["main"]);
    await crash(world);
    await repo.comment(issue.number, "/forge approve");

    expect(await world.run(repo)).toMatchObject({ result: "published", crashes: 0 });
    expectOnePull(repo, issue);
    expect(notices(repo, issue.number)).toHaveLength(1);
    expect(world.model.requests.map(({ turn }) => turn)).toEqual([0, 1, 2, 3, 4]);
  });
});

describe("with PostgreSQL", () => {
  const world = useWorld({ embedded: false });

  postgresTest("a run that is killed is taken over by the next process", async () => {
    world.env.DATABASE_URL = await createPostgresDatabase();
    await world.start();

    const repo = await world.repository();
    const request = pause();
    const issue = await world.label(repo, [planFix, editFix, request.step, commit(), done]);
    await request.reached;
    await crash(world);

    expect(await world.run(repo)).toMatchObject({ result: "published", crashes: 1 });
    expectOnePull(repo, issue);
    expect(await world.forge.stop()).toBe(0);
  });
});
