// A delivery is a hint: whatever comes late or never, Forge goes by what GitHub shows now.
import { afterEach, expect, test } from "vitest";
import { BOT } from "../support/github/index.js";
import { commit, done, editFix, fix, planFix, project } from "../support/project.js";
import { notices, pause, said, until, useWorld } from "../support/world.js";
import { finish, personsPull, RENAMED, renameAndAnswer } from "./revision.js";

const world = useWorld();
const PUSH = { method: "POST", path: /receive-pack$/ };

const forgesPushes = (repo) => repo.pushes.filter(({ by }) => by === BOT);

/** Does something whose deliveries do not arrive, and returns the function that sends them. */
async function unheard(act) {
  await world.github.settled();
  const from = world.github.deliveries.length;

  world.github.deliverTo(null);
  await act();
  world.github.deliverTo(world.forge.webhookUrl);

  const held = world.github.deliveries.slice(from);
  return async (order = held) => {
    for (const delivery of order === "reversed" ? held.toReversed() : order) {
      await world.github.redeliver(delivery);
    }
  };
}

/** Resolves when the run's work is committed, and the model is about to finish. */
async function almostDone(options) {
  const repo = await world.repository(options);
  const last = pause();
  const { number } = await world.label(repo, [planFix, editFix, commit(), last.step]);

  await last.reached;
  return { repo, number, goOn: () => last.release(done) };
}

afterEach(() => world.github.lagTokens({ ms: 0 }));

test("a stop ends a push that is under way, and no pull request is opened", async () => {
  const repo = await world.repository();
  const push = world.github.hold(PUSH);
  const { number } = await world.label(repo);
  await push.reached;

  expect(await world.ask(repo, number, "/forge stop")).toMatch(/Stopped by maintainer.*a \+ b/s);
  push.release();

  expect(await world.run(repo)).toMatchObject({ result: "stopped" });
  expect([repo.branches(), repo.pulls]).toEqual([["main"], []]);
});

test("a stop that comes as the push lands opens no pull request, even with no delivery", async () => {
  const repo = await world.repository();
  const push = world.github.hold({ ...PUSH, afterEffect: true });
  const { number } = await world.label(repo);
  await push.reached;
  await unheard(() => repo.comment(number, "/forge stop"));
  push.release();

  expect(await world.run(repo)).toMatchObject({ result: "stopped" });
  expect(repo.pulls).toEqual([]);
  expect(notices(repo, number)).toEqual([expect.stringContaining("on the branch `forge/issue-1-")]);
});

test.each([
  ["the issue was closed", (repo, number) => repo.close(number)],
  ["the label was removed", (repo, number) => repo.unlabel(number, "forge")],
  ["deleted or moved", (repo, number) => repo.transferIssue(number, { fullName: "acme/other" })],
])("nothing is pushed when %s, even with no delivery", async (why, act) => {
  const { repo, number, goOn } = await almostDone();
  await unheard(() => act(repo, number));
  goOn();

  expect(await world.run(repo)).toMatchObject({ result: "stopped" });
  expect(notices(repo, number)).toEqual([expect.stringContaining(why)]);
  expect(forgesPushes(repo)).toEqual([]);
});

test("late deliveries of what was undone, and an outsider's stop, do not stop a run", async () => {
  const { repo, number, goOn } = await almostDone();
  const send = await unheard(async () => {
    await repo.close(number);
    await repo.unlabel(number, "forge");
    await repo.reopen(number);
    await repo.label(number, "forge");
    await repo.comment(number, "/forge stop", "outsider");
  });

  await send("reversed");
  await world.dispatched(repo, number);
  goOn();
  expect(await world.run(repo)).toMatchObject({ result: "published" });
});

test("a label's delivery that comes after the label was removed, or the issue closed, starts nothing", async () => {
  const repo = await world.repository();

  const unlabel = (number) => repo.unlabel(number, "forge");
  const putBackByTriager = (number) =>
    unlabel(number).then(() => unheard(() => repo.label(number, "forge", "triager")));

  for (const undo of [unlabel, (number) => repo.close(number), putBackByTriager]) {
    const { number } = await repo.openIssue({ title: "add() subtracts" });
    const send = await unheard(() => repo.label(number, "forge"));
    await undo(number);
    await send();
    await world.dispatched(repo, number);

    expect(said(repo, number)).toHaveLength(1);
  }
  expect(await world.runs(repo)).toEqual([]);
});

test("a stop that overtakes its label costs no token, and a late one spares the next run", async () => {
  const repo = await world.repository();
  const { number } = await repo.openIssue({ title: "add() subtracts" });
  const sendLabel = await unheard(() => repo.label(number, "forge"));
  const sendStop = await unheard(() => repo.comment(number, "/forge stop"));

  await sendLabel();
  expect(await world.run(repo)).toMatchObject({ result: "stopped" });
  expect(world.model.requests).toEqual([]);

  const first = pause();
  world.script(first.step, fix.slice(1));
  await repo.comment(number, "/forge run");
  await first.reached;
  await sendStop();
  await world.dispatched(repo, number);
  first.release(planFix);

  expect(await world.run(repo, 2)).toMatchObject({ result: "published" });
});

test("a commit that a person removes between two tries of a push stays removed", async () => {
  const { repo, pull, number } = await personsPull(world);
  const clean = pull.headSha;
  await repo.push({ branch: pull.head, files: { "leak.txt": "Oops\n" } });

  const push = world.github.hold(PUSH);
  world.script(renameAndAnswer, finish);
  await repo.comment(number, "/forge revise Name the operands");
  await push.reached;
  await repo.rewind(pull.head, clean);
  push.drop();

  expect(await world.run(repo)).toMatchObject({ result: "published" });
  expect(repo.log(pull.head)[0].parents).toEqual([clean]);
  expect(repo.readFile(pull.head, "src/add.js").toString()).toBe(RENAMED);
});

test.each([
  [false, PUSH],
  [true, { body: /updateRefs/ }],
])(
  "Forge's own commit stays removed when the push's answer was lost (signed: %s)",
  async (signed, match) => {
    const config = `commits: { signed: ${signed} }`;
    const { repo, pull, number } = await personsPull(world, { config });
    const before = pull.headSha;

    const push = world.github.hold({ ...match, afterEffect: true });
    world.script(renameAndAnswer, finish);
    await repo.comment(number, "/forge revise Name the operands");
    await push.reached;
    await repo.rewind(pull.head, before);
    push.drop();

    expect(await world.run(repo)).toMatchObject({ result: "stopped" });
    expect(repo.head(pull.head)).toBe(before);
    expect(repo.comments(number).at(-1).body).toContain("took Forge's commits off the branch");
  },
);

test("a branch named forge, and tokens that lag, still give a pull request, whose check survives Re-run", async () => {
  const repo = await world.repository();
  await repo.push({ branch: "forge", files: { "theirs.md": "Theirs\n" } });
  world.github.lagTokens({ ms: 300, status: 404 });
  await world.label(repo);

  expect(await world.run(repo)).toMatchObject({ result: "published", attempt: 1 });
  expect(repo.pulls[0].head).toBe("forge-issue-1-add-subtracts");

  const [check] = repo.checkRuns;
  const { conclusion } = check;
  await repo.rerequest(check);
  await until("the suite to leave the queue", () => !check.suite.rerequested);
  expect(repo.checkRuns).toMatchObject([{ status: "completed", conclusion }]);
});

test("a ruleset that would refuse the push is named before any token is spent, unless the App may bypass it", async () => {
  const repo = await world.repository();
  const parameters = { operator: "regex", pattern: "^bots/" };
  repo.addRuleset({ rules: [{ type: "creation" }], bypass: "always" });
  repo.addRuleset({ rules: [{ type: "branch_name_pattern", parameters }] });
  repo.addRuleset({ rules: [{ type: "required_signatures" }] });

  async function retryWith(config, count) {
    await repo.push({ files: project({}, config) });
    await repo.comment(number, "/forge retry");
    return world.run(repo, count);
  }

  const { number } = await world.label(repo, []);
  await world.run(repo);
  await retryWith("branch_prefix: bots/", 2);
  expect(notices(repo, number)).toEqual([
    expect.stringContaining("`branch_prefix`"),
    expect.stringContaining("`commits.signed`"),
  ]);
  expect(world.model.requests).toEqual([]);

  world.script(fix);
  await retryWith("branch_prefix: bots/\ncommits: { signed: true }", 3);
  expect(repo.pulls[0].head).toBe("bots/issue-1-add-subtracts");
});

test("a push whose workflow check keeps timing out ends with a remedy", async () => {
  const repo = await world.repository();
  repo.rejectPushes("Unable to determine if workflow can be created or updated due to timeout");
  const { number } = await world.label(repo);

  expect(await world.run(repo)).toMatchObject({ result: "unpublished", attempt: 1 });
  expect(notices(repo, number)[0]).toMatch(/very many branches.*a \+ b/s);
});
