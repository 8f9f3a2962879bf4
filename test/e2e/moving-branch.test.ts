import { expect, test } from "vitest";
import { BOT } from "../support/github/index.js";
import { BUGGY, FIXED, together } from "../support/project.js";
import { pause, said, statuses, useWorld } from "../support/world.js";
import {
  answer,
  change,
  finish,
  personsPull,
  RENAMED,
  remark,
  renameAndAnswer,
} from "./revision.js";

const world = useWorld();

/** Revises a pull request of two commits. `meanwhile` happens once the agent has committed. */
async function reviseWhile(meanwhile, ...later) {
  const { repo, pull, number } = await personsPull(world);
  await repo.push({ branch: pull.head, files: { "NOTES.md": "Notes\n" } });
  const last = pause();

  world.script(renameAndAnswer, last.step, ...later);
  const { threads } = await repo.review(number, {
    body: "/forge revise",
    comments: [remark("Name these.")],
  });
  await last.reached;
  const theirs = await meanwhile(repo, pull);
  last.release(finish);

  const run = await world.run(repo);
  expect(repo.pushes.filter(({ by, forced }) => by === BOT && forced)).toEqual([]);
  return { repo, pull, run, theirs, thread: threads[0], notice: said(repo, number)[0] };
}

const pushing =
  (files, force = false) =>
  (repo, pull) =>
    repo.push({ branch: pull.head, files, force });

test.each([
  ["push", false],
  ["force-push", true],
])("after a person's %s, the work is replayed and verified again", async (_, force) => {
  const { repo, pull, run, theirs, thread } = await reviseWhile(pushing({ "a.md": "A\n" }, force));
  const [head] = repo.log(pull.head);
  const verified = (await world.events(run)).filter(({ type }) => type === "verification_finished");

  expect(head.parents).toEqual([theirs]);
  expect(repo.readFile(pull.head, "src/add.js").toString()).toBe(RENAMED);
  expect(verified.at(-1).evidence).toMatchObject({ commit: head.sha, verdict: "verified" });
  expect(thread.comments[1].body).toContain(head.sha.slice(0, 7));
  if (force) expect(() => repo.readFile(pull.head, "NOTES.md")).toThrow();
});

test.each([
  ["push", false],
  ["force-push", true],
])("a %s that conflicts stops the run, with the work saved", async (_, force) => {
  const files = { "src/add.js": FIXED.replace("a + b", "b + a") };
  const { repo, pull, run, theirs, thread, notice } = await reviseWhile(pushing(files, force));

  expect(run.result).toBe("stopped");
  expect(repo.head(pull.head)).toBe(theirs);
  expect(thread).toMatchObject({ resolved: false, comments: [{}] });
  expect(notice).toMatch(/^@maintainer .*conflict with Forge's in `src\/add.js`/);
  expect(await (await world.forge.request(`/api/runs/${run.id}/patch`)).text()).toContain(RENAMED);
});

test("a push that wins the race with Forge's own is followed, and a check that it breaks goes to the model", async () => {
  const { repo, pull, number } = await personsPull(world);
  const push = world.github.hold({ method: "POST", path: /receive-pack$/ });
  const needsShortNames =
    'require("assert").match(String(require("../src/add.js").add), /\\(a, /);\n';
  const mended = RENAMED.replaceAll("left", "a");

  world.script(renameAndAnswer, finish, change("src/add.js", mended, "Keep a"), finish);
  await repo.comment(number, "/forge revise Name the operands");
  await push.reached;
  const theirs = await repo.push({
    branch: pull.head,
    files: { "test/a.test.js": needsShortNames },
  });
  push.release();

  expect(await world.run(repo)).toMatchObject({ result: "published" });
  expect(world.model.requests[2].last).toContain("checks fail");
  expect(repo.log(pull.head)[2].sha).toBe(theirs);
  expect(repo.readFile(pull.head, "src/add.js").toString()).toBe(mended);
});

test("closing the pull request stops the run, which says so", async () => {
  const { repo, run, notice } = await reviseWhile((repo, pull) => repo.close(pull.number));

  expect(run.result).toBe("stopped");
  expect(notice).toMatch(/^@maintainer .*the pull request was closed.*Nothing was pushed/s);
  expect(repo.pushes.filter(({ by }) => by === BOT)).toEqual([]);
});

test("a merge is noticed before the push, even if its webhook never arrives", async () => {
  const { repo, notice } = await reviseWhile(async (repo, pull) => {
    world.github.deliverTo(null);
    await repo.merge(pull.number);
    await repo.deleteBranch(pull.head);
    world.github.deliverTo(world.forge.webhookUrl);
  });

  expect(notice).toContain("the pull request was merged");
  expect(repo.branches()).toEqual(["main"]);
});

test("a conflict with the base is merged in, resolved and verified", async () => {
  const { repo, pull, number } = await personsPull(world, {
    config: "protected_paths: [infra/**]",
  });
  const before = pull.headSha;
  const base = await repo.push({
    files: { "src/add.js": RENAMED.replace("+", "-"), "infra/main.tf": "# Theirs\n" },
  });

  world.script(change("src/add.js", RENAMED, "Merge main"), finish);
  await repo.comment(number, "/forge revise");
  await world.run(repo);

  expect(world.model.requests[0].messages[0].text).toMatch(/conflicts.*\n- src\/add.js/);
  expect(repo.log(pull.head).find(({ sha }) => sha === pull.headSha).parents).toEqual([
    before,
    base,
  ]);
  expect(repo.readFile(pull.head, "src/add.js").toString()).toBe(RENAMED);
  expect(statuses(repo, number)[0].body).toMatch(
    /Merged `main` in and resolved the conflicts.*\*\*Verified\.\*\*/s,
  );
});

test("work that fails its checks goes to a branch of its own, and nothing is said in threads", async () => {
  const { repo, pull, number } = await personsPull(world, { config: "budget: { steps: 1 }" });
  const before = pull.headSha;

  world.script(together(change("src/add.js", BUGGY.replace("-", "*")), answer("F1")));
  const { threads } = await repo.review(number, {
    body: "/forge revise",
    comments: [remark("Name these.")],
  });
  const run = await world.run(repo);
  const aside = `forge/pr-${number}-unfinished-${run.id}`;

  expect(repo.head(pull.head)).toBe(before);
  expect(repo.log(aside)[0].parents).toEqual([before]);
  expect(said(repo, number)).toEqual([expect.stringContaining(aside)]);
  expect(threads[0].comments).toHaveLength(1);
});
