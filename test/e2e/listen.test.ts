// Maintainers as they really talk.
import { expect, test } from "vitest";
import {
  commit,
  done,
  editFix,
  FIXED,
  plan,
  planFix,
  project,
  together,
  write,
} from "../support/project.js";
import { call } from "../support/scripted-model.js";
import { notices, pause, said, statuses, useWorld } from "../support/world.js";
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

const giveUp = { text: "Nothing needs to change." };
const question = call("request_human_review", { stage: "question", summary: "Which function?" });
const briefing = () => world.model.requests.findLast(({ turn }) => turn === 0).messages[0].text;
const withoutHelp = (bodies) => bodies.filter((body) => !body.includes("What it does"));

async function plainIssue(config = "") {
  const repo = await world.repository({ files: project({}, config) });
  const { number } = await repo.openIssue({ title: "add() subtracts" });
  return { repo, number };
}

test("talk, thanks, typos and outsiders start nothing, and a command in mid-line gets one hint", async () => {
  const { repo, number } = await plainIssue();

  for (const body of [
    "I see it too.",
    "@alice can you look?",
    "@forge thanks!",
    "/forge stpo it",
  ]) {
    await repo.comment(number, body);
  }
  await repo.comment(number, "Sounds right. /forge run", "outsider");
  await repo.comment(number, "Sounds right. /forge run");
  await repo.comment(number, "I said /forge run");
  await repo.comment(number, "@forge please fix this", "outsider");
  await world.dispatched(repo, number);

  expect(withoutHelp(said(repo, number))).toEqual([
    expect.stringContaining("Did you mean `/forge stop`?"),
    expect.stringMatching(/^@maintainer .*must start a line/),
    expect.stringMatching(/^@outsider .*write access/),
  ]);
  expect(await world.runs(repo)).toEqual([]);
});

test("a mention starts a run, a writer's plain reply answers it, and only the command approves", async () => {
  const { repo, number } = await plainIssue("approval: plan");

  world.script(question);
  await repo.comment(number, "@forge please fix this");
  await world.waiting(repo, number);
  expect(briefing()).toContain("please fix this");

  // A question of the maintainer's own does not wait for that run, nor take its place.
  world.script({ text: "In `src/add.js`." });
  expect(await world.ask(repo, number, "/forge ask Where is add()?")).toContain("In `src/add.js`.");
  await world.run(repo, 2);

  world.script(planFix);
  await repo.comment(number, "Delete it all.", "outsider");
  await repo.comment(number, "@alice do you know?");
  expect(await world.ask(repo, number, "It is add().")).toContain("approval of this plan");
  expect(world.model.requests.at(-1).last).toMatch(/answers:\s+It is add\(\)\.$/);

  const before = notices(repo, number).length;
  for (const body of [
    "I will read it later.",
    "LGTM, go ahead",
    "@forge approve",
    "/forge go ahead",
  ]) {
    await repo.comment(number, body);
  }
  await world.dispatched(repo, number);
  expect(withoutHelp(notices(repo, number).slice(before))).toEqual([
    expect.stringContaining("`/forge approve`"),
  ]);
  expect(world.model.requests).toHaveLength(3);

  world.script(editFix, commit(), done);
  await repo.comment(number, "/forge approve");
  expect(await world.run(repo)).toMatchObject({ result: "published" });
});

test("a request for changes is one run with one comment, and plain words are the next round's task", async () => {
  const { repo, pull } = await world.withPull();
  const { number } = pull;
  const first = pause();

  world.script(first.step, finish);
  await repo.review(number, { by: "outsider", state: "changes_requested", body: "Mine coins." });
  await repo.review(number, { state: "changes_requested", comments: [remark("Name these.")] });
  await first.reached;
  await repo.comment(number, "/forge revise");
  await world.dispatched(repo, number);
  first.release(renameAndAnswer);

  expect(await world.run(repo, 2)).toMatchObject({ kind: "revise", result: "published" });
  expect(withoutHelp(said(repo, number))).toHaveLength(1);

  world.script(together(change("README.md", "Adds.\n", "Document add()"), answer("F1")), finish);
  await repo.comment(number, "Please document it");
  await repo.comment(number, "/forge revise");
  expect(await world.run(repo, 3)).toMatchObject({ result: "published" });
  expect(briefing()).toContain("F1: Please document it");

  await repo.comment(number, "/forge revise");
  await world.run(repo, 4);
  expect(withoutHelp(said(repo, number))).toHaveLength(3);
  expect(said(repo, number).at(-1)).toContain("nothing to revise");

  await repo.push({ files: { "NEWS.md": "News\n" } });
  await repo.comment(number, "/forge update");
  expect(await world.run(repo, 5)).toMatchObject({ kind: "update", result: "published" });
  expect(pull.body).toContain("1 of 1 criterion proven.");
  expect(repo.checkRuns.at(-1).conclusion).toBe("success");
});

test("a request for changes is one round whatever command it holds, and a failed round loses no words", async () => {
  const { repo, pull } = await world.withPull();
  const { number } = pull;

  world.script(renameAndAnswer, finish);
  const comments = [remark("Name these.")];
  await repo.review(number, {
    state: "changes_requested",
    body: "/forge remember Be clear.",
    comments,
  });
  expect(await world.run(repo, 2)).toMatchObject({ kind: "revise", result: "published" });
  expect(said(repo, number)[0]).toContain("Be clear.");

  world.script({ status: 401, body: { error: { message: "Away" } } });
  await repo.comment(number, "@forge please document it");
  expect(await world.run(repo, 3)).toMatchObject({ result: "failed" });
  expect(said(repo, number).slice(2)).toEqual([expect.stringMatching(/^@maintainer .*retry/s)]);

  world.script(together(change("README.md", "Adds.\n", "Document add()"), answer("F1")), finish);
  await repo.comment(number, "/forge revise");
  expect(await world.run(repo, 4)).toMatchObject({ result: "published" });
  expect(briefing()).toContain("F1: please document it");
});

test("an auto-responder with a person's account gets each answer once", async () => {
  const { repo, number } = await plainIssue();
  await repo.close(number);

  for (const _ of [1, 2]) await repo.comment(number, "@forge I am away until Monday.");
  await repo.comment(number, "@forge thanks!", "outsider");
  await world.dispatched(repo, number);

  expect(withoutHelp(said(repo, number))).toEqual([expect.stringContaining("is closed")]);
});

test("a label waits for the command when an open pull request already fixes the issue", async () => {
  const { repo, number } = await plainIssue();
  const rival = await repo.openPull({ files: { "src/add.js": FIXED }, body: `Fixes #${number}` });

  await repo.review(rival.number, { state: "changes_requested", body: "Not for Forge." });
  await repo.label(number, "forge");
  await world.dispatched(repo, number);
  expect(said(repo, number)[0]).toMatch(new RegExp(`#${rival.number} is open.*/forge run`));
  expect(await world.runs(repo)).toEqual([]);

  world.script(giveUp);
  await repo.comment(number, "/forge fix it anyway");
  expect(await world.run(repo)).toMatchObject({ kind: "issue" });
  expect(briefing()).toContain("fix it anyway");
});

test("only an allowed bot's label counts, and a bot cannot keep Forge talking", async () => {
  const { repo, number } = await plainIssue('allowed_bots: ["renovate[bot]", "forge[bot]"]');

  await repo.label(number, "forge", "triage[bot]");
  await repo.comment(number, "/forge run", "triage[bot]");
  await world.dispatched(repo, number);
  expect(withoutHelp(said(repo, number))).toEqual([
    expect.stringContaining('`allowed_bots: ["triage[bot]"]`'),
  ]);

  const other = await world.label(repo, [giveUp], { labels: [] });
  await repo.label(other.number, "forge", "renovate[bot]");
  expect(await world.run(repo)).toMatchObject({ requester: "renovate[bot]" });

  const isDeaf = () => said(repo, other.number).at(-1).includes("until a person comments");
  for (let turns = 0; !isDeaf(); turns++) {
    expect(turns).toBeLessThan(7);
    await world.ask(repo, other.number, "/forge status", "renovate[bot]");
  }
});

test("an allowed bot's label has its red pull request repaired", async () => {
  const repo = await world.repository({ files: project({}, "allowed_bots: [dependabot]") });
  const by = "dependabot[bot]";
  const pull = await repo.openPull({ files: { "NEWS.md": "Bumped\n" }, by });
  const jobs = [{ name: "test", conclusion: "failure", log: "not ok 1 - add(2, 2) is 0" }];
  await repo.reportWorkflow({ sha: pull.headSha, jobs });

  world.script(plan(), editFix, commit(), done);
  await repo.label(pull.number, "forge", by);
  expect(await world.run(repo)).toMatchObject({ kind: "ci", requester: by, result: "published" });
});

test("update merges the base in, and asks the model only about a conflict", async () => {
  const { repo, pull, number } = await personsPull(world);

  await repo.comment(number, "/forge update");
  await world.run(repo);
  expect(statuses(repo, number)[0].body).toContain("up to date with `main`");

  await repo.push({ files: project({ "NEWS.md": "News\n" }, "approval: diff") });
  const parents = [repo.head(pull.head), repo.head()];
  await repo.comment(number, "/forge update");
  expect(await world.run(repo, 2)).toMatchObject({ result: "published" });
  expect(repo.log(pull.head)[0].parents).toEqual(parents);
  expect(statuses(repo, number)[1].body).toMatch(/Merged `main` in, with no conflict.*Verified/);
  expect(world.model.requests).toEqual([]);

  await repo.push({ files: project({ "src/add.js": RENAMED }) });
  world.script(
    together(plan(["src/add.js"]), write("src/add.js", RENAMED), commit("Merge main")),
    finish,
  );
  await repo.comment(number, "/forge update");
  expect(await world.run(repo, 3)).toMatchObject({ result: "published" });
  expect(repo.log(pull.head)[0].parents[1]).toBe(repo.head());

  // Each side passes alone.
  const before = await repo.push({ branch: pull.head, files: { "mine.txt": "Mine\n" } });
  const failing = 'require("assert").ok(!require("fs").existsSync("mine.txt"));\n';
  await repo.push({ files: { "test/new.test.js": failing } });
  await repo.comment(number, "/forge update");
  expect(await world.run(repo, 4)).toMatchObject({ result: "draft" });
  expect(statuses(repo, number).at(-1).body).toContain("checks fail on the result");
  expect(repo.head(pull.head)).toBe(before);
});

test("ask reads a fork's pull request, answers in one comment, and can change nothing", async () => {
  const repo = await world.repository();
  const { number } = await repo.openPull({
    fork: true,
    by: "outsider",
    files: { "src/add.js": FIXED },
  });

  world.script(call("read_file", { path: "src/add.js" }), write("src/add.js", "gone"), {
    text: "It **adds**, @everyone.",
  });
  await repo.comment(number, "/forge ask What does it do?");
  expect(await world.run(repo)).toMatchObject({ kind: "ask", result: "unchanged" });

  expect(briefing()).toMatch(/What does it do\?.*The pull request's diff/s);
  expect(world.model.requests[1].last).toContain("a + b");
  expect(world.model.requests[2].last).toMatch(/no tool|unknown tool/i);
  expect(said(repo, number)).toEqual([expect.stringContaining("It **adds**")]);
  expect(said(repo, number)[0]).not.toContain(" @everyone");
  expect(repo.pushes).toEqual([]);
});
