import { expect, test } from "vitest";
import { BOT } from "../support/github/index.js";
import {
  commit,
  done,
  editFix,
  FIXED,
  plan,
  planFix,
  shell,
  together,
  write,
} from "../support/project.js";
import { notices, pause, until, useWorld } from "../support/world.js";
import { answer, finish, personsPull, RENAMED } from "./revision.js";

const world = useWorld();
const OUTAGE = Array(6).fill({ status: 503, headers: { "retry-after": "0" }, body: {} });

const published = (repo, count = 1) =>
  until(
    "the run to publish",
    async () => (await world.runs(repo))[count - 1]?.result === "published",
  );

test("five kills with progress between them lose nothing", async () => {
  const repo = await world.repository();
  const steps = [planFix, editFix, shell("true"), commit(), shell("ls")];
  const kills = steps.map(() => pause());
  await world.label(repo, [...steps.flatMap((step, place) => [step, kills[place].step]), done]);

  for (const kill of kills) {
    await kill.reached;
    await world.restart();
  }

  expect(await world.run(repo)).toMatchObject({ result: "published", crashes: 5 });
  expect(repo.readFile(repo.pulls[0].head, "src/add.js").toString()).toBe(FIXED);
});

test("five kills with no progress end the run with its patch, and a retry goes on", async () => {
  const repo = await world.repository();
  const kills = Array.from({ length: 5 }, () => pause());
  const steps = [planFix, editFix, commit(), ...kills.map(({ step }) => step)];
  const { number } = await world.label(repo, steps);

  for (const kill of kills) {
    await kill.reached;
    await world.restart();
  }
  await world.run(repo);
  expect(notices(repo, number)).toEqual([expect.stringMatching(/died 5 times.*a \+ b/s)]);

  world.script(done);
  await repo.comment(number, "/forge retry");
  await published(repo);
});

test("after a model outage in a revision, a retry goes on in the same conversation", async () => {
  const { repo, pull, number } = await personsPull(world);
  const before = pull.headSha;

  world.script(together(plan(["src/add.js"]), write("src/add.js", RENAMED)), OUTAGE);
  await repo.comment(number, "/forge revise Name the operands");
  expect(await world.run(repo)).toMatchObject({ result: "draft" });

  world.script(together(commit("Name the operands"), answer("F1")), finish);
  await repo.comment(number, "/forge retry");
  await published(repo);

  expect(await world.runs(repo)).toHaveLength(1);
  expect(repo.readFile(pull.head, "src/add.js").toString()).toBe(RENAMED);
  expect(repo.log(pull.head)[0]).toMatchObject({
    author: BOT,
    subject: "Name the operands",
    parents: [before],
  });
});

test("the operator's retry of a revision that was asked for on the issue revises the pull request", async () => {
  const { repo, issue, pull } = await world.withPull();
  world.script({ status: 400, body: {} });
  await repo.comment(issue.number, "/forge revise Name the operands");
  const { id } = await world.run(repo, 2);

  world.script(answer("F1", "declined"), finish);
  await world.forge.request(`/runs/${id}/retry`, { method: "POST", redirect: "manual" });

  expect(await world.run(repo, 3)).toMatchObject({ kind: "revise", subject: pull.number });
});
