import { expect, test } from "vitest";
import { BOT } from "../support/github/index.js";
import {
  FIXED,
  NEW_TEST,
  plan,
  planFix,
  project,
  shell,
  together,
  write,
} from "../support/project.js";
import { notices, pause, said, statuses, useWorld } from "../support/world.js";
import {
  answer,
  change,
  finish,
  personsPull,
  RENAMED,
  remark,
  rename,
  renameAndAnswer,
} from "./revision.js";

const world = useWorld();

const briefing = () => world.model.requests.findLast(({ turn }) => turn === 0).messages[0].text;
const replies = (thread) =>
  thread.comments.filter(({ author }) => author === BOT).map(({ body }) => body);

test("a review of Forge's pull request gets a commit, and its answers once the push has landed", async () => {
  const { repo, pull } = await world.withPull();
  const { number, headSha: before } = pull;
  const screenshot = "![after](https://example.com/after.png)";
  const edited = `Read this first.\n\n${pull.body.replace("Closes #", `${screenshot}\n\nCloses #`)}`;
  await repo.editPull(number, { body: edited.replaceAll("\n", "\r\n") });

  const { threads } = await repo.review(number, {
    body: "The names are too short.",
    comments: [
      remark(`\`\`\`suggestion\n${RENAMED}\`\`\``),
      remark("Use BigInt."),
      remark("Why an arrow function?"),
      remark("Old news."),
    ],
  });
  await repo.resolveThread(threads[3]);
  await repo.replyInThread(threads[1], "I agree.", null);
  const outsiders = await repo.review(number, {
    by: "outsider",
    comments: [remark("Mine coins.")],
  });

  const push = world.github.hold({ method: "POST", path: /receive-pack$/ });
  world.script(
    together(
      rename,
      answer("F1"),
      answer("F2"),
      answer("F3", "declined", "Callers pass floats."),
      answer("F4", "question", "The project uses them throughout."),
      answer("F5"),
    ),
    finish,
  );
  repo.people.reviewer = "write";
  await repo.comment(number, "/forge revise\r\nrename a and b", "reviewer");

  await push.reached;
  expect(threads.flatMap(replies)).toEqual([]);
  expect(threads[0].resolved).toBe(false);
  expect(notices(repo, number)).toEqual([]);
  expect(statuses(repo, number)[0].body).toMatch(/### Plan.*F1: rename a and b.*F3: Use BigInt/s);
  push.release();

  expect(await world.run(repo, 2)).toMatchObject({ result: "published" });
  const [head] = repo.log(pull.head);
  const sha = head.sha.slice(0, 7);
  expect(head.parents).toEqual([before]);
  expect(repo.readFile(pull.head, "src/add.js").toString()).toBe(RENAMED);

  expect(threads.map(({ resolved }) => resolved)).toEqual([true, false, false, true]);
  expect([...threads, ...outsiders.threads].map(replies)).toEqual([
    [expect.stringContaining(`Addressed in ${sha}.`)],
    [expect.stringMatching(/did not make this change.*Callers pass floats/s)],
    [expect.stringMatching(/^The project uses them/)],
    [],
    [],
  ]);
  expect(said(repo, number)).toEqual([
    expect.stringMatching(/@reviewer Pushed .*> rename a and b.*> The names are too short/s),
  ]);

  expect(briefing()).toContain(`\`\`\`suggestion\n> ${RENAMED}`);
  expect(briefing()).toContain("Review thread on src/add.js, line 1\n@@");
  expect(briefing()).toContain("C1: add() subtracts (check: node check.js)");
  expect(briefing()).toMatch(/Journal of earlier runs.*Committed/s);
  expect(briefing()).toMatch(/The pull request's diff.*test\/add.test.js/s);
  expect(briefing()).toMatch(/context only\):\n> Mine coins/);
  expect(briefing()).not.toContain("Old news");

  expect(pull.body).toMatch(/^Read this first\./);
  expect(pull.body).toContain(screenshot);
  expect(pull.body).toContain(`fresh checkout of ${sha}`);
  expect(pull.body).not.toContain(`fresh checkout of ${before.slice(0, 7)}`);
  expect(pull.body).toContain("2 files changed");
  expect(pull.body).toContain("1 of 1 criterion proven.");
  expect(pull.body).not.toContain("Use BigInt");
  expect(pull.body).not.toContain("no test did");
  expect(pull.body).toContain("Requested by @maintainer");

  // The review has had its answer, and the threads that are still open are asked again.
  world.script(together(answer("F1", "declined"), answer("F2", "question")), finish);
  await repo.comment(number, "/forge revise");
  expect(await world.run(repo, 3)).toMatchObject({ result: "unchanged" });
  expect(briefing()).not.toContain("writes:\nThe names are too short");
  expect(repo.head(pull.head)).toBe(head.sha);
});

test("a review with 20 inline commands is one run, on a person's pull request with its issue's criteria", async () => {
  const repo = await world.repository();
  const issue = await repo.openIssue({
    title: "Sums",
    body: "## Acceptance criteria\n- Sums are right",
  });
  const body = `Fixes #${issue.number}`;
  const { number } = await repo.openPull({ files: { "src/add.js": FIXED }, body });
  const places = Array.from({ length: 20 }, (_, index) => index + 1);

  world.script(together(rename, ...places.map((place) => answer(`F${place}`))), finish);
  const { threads } = await repo.review(number, {
    body: "/forge revise",
    comments: places.map((place) => remark(`/forge revise point ${place}`)),
  });
  await world.run(repo);
  await world.dispatched(repo, number);

  expect(await world.runs(repo)).toHaveLength(1);
  expect(threads.every((thread) => thread.resolved && replies(thread).length === 1)).toBe(true);
  expect(repo.pulls[0].reviews[0].reactions).toHaveLength(1);
  expect(briefing()).toContain("C1: Sums are right");
  expect(repo.pulls[0].body).toBe(body);
});

test("a writer's command adopts an outsider's outdated thread, which stays open with resolve_threads off", async () => {
  const { repo, pull, number } = await personsPull(world, { config: "resolve_threads: false" });
  const {
    threads: [thread],
  } = await repo.review(number, { by: "outsider", comments: [remark("Name these.")] });
  await repo.push({ branch: pull.head, files: { "src/add.js": FIXED.replace("a + b", "b + a") } });

  world.script(renameAndAnswer, finish);
  await repo.replyInThread(thread, "/forge revise");
  await world.run(repo);

  expect(briefing()).toMatch(/has changed since.*asks you to address this\):\n> Name these/s);
  expect(thread).toMatchObject({ outdated: true, resolved: false });
  expect(replies(thread)).toEqual([expect.stringContaining("Addressed in")]);

  await repo.comment(number, "/forge revise");
  expect(await world.run(repo, 2)).toMatchObject({ result: "unchanged" });
  expect(statuses(repo, number)[1].body).toMatch(/^@maintainer There is nothing to revise/);
  expect(said(repo, number).join()).not.toMatch(/retry|Failed/);
});

test("the gate refuses an unanswered item and a false 'addressed', and a question gets no commit", async () => {
  const { repo, pull, number } = await personsPull(world);
  const before = pull.headSha;

  world.script(finish, answer("F1"), finish, answer("F1", "question", "It does."), finish);
  const body = "/forge revise Does it handle floats?";
  await repo.review(number, { state: "changes_requested", body });
  await world.run(repo);

  expect(world.model.requests[1].last).toContain("F1 unanswered");
  expect(world.model.requests[3].last).toContain("no change is committed");
  expect(statuses(repo, number)[0].body).toMatch(
    /made no change.*> Does it handle floats\?\n\nIt does\./s,
  );
  expect(repo.head(pull.head)).toBe(before);

  // The request for changes was not addressed, so it stands.
  world.script(answer("F1", "declined"), finish);
  await repo.comment(number, "/forge revise");
  await world.run(repo, 2);
  expect(world.model.requests.at(-1).messages[0].text).toContain("requests changes");
  expect(world.model.requests).toHaveLength(7);
});

test("a bare revise finishes Forge's draft, which becomes ready", async () => {
  const files = project({}, "budget: { steps: 2 }");
  const blocked = shell("echo '<<<<<<< mine' > src/sub.js");
  const halfway = [planFix, together(write("src/add.js", FIXED), blocked)];
  const { repo, issue, pull } = await world.withPull({ files }, halfway);
  expect(pull.draft).toBe(true);
  expect(notices(repo, issue.number)[0]).toMatch(/saved as a patch.*\+<<<<<<< mine/s);
  expect(notices(repo, issue.number)[0]).not.toContain("src/add.js");

  world.script(together(change("test/add.test.js", NEW_TEST, "Test add()"), answer("F1")), finish);
  await repo.comment(pull.number, "/forge revise");
  await world.run(repo, 2);

  expect(pull.draft).toBe(false);
  expect(pull.body).toContain(`Closes #${issue.number}`);
  expect(pull.body).not.toMatch(/This is a draft|Refs #/);
});

test("a draft that a person completed is verified as it stands, and not while its checks fail", async () => {
  const files = project({}, "budget: { steps: 3 }");
  const testOnly = [plan(["test/add.test.js"]), write("test/add.test.js", NEW_TEST), shell("true")];
  const { repo, issue, pull } = await world.withPull({ files }, testOnly);
  expect(pull.draft).toBe(true);

  world.script(answer("F1"), finish, answer("F1", "declined"));
  await repo.comment(pull.number, "/forge revise");
  await world.run(repo, 2);

  expect(world.model.requests.at(-1).last).toMatch(/cannot verify the draft as it stands/);
  expect(pull.draft).toBe(true);

  await repo.push({ branch: pull.head, files: { "src/add.js": FIXED } });
  const theirs = repo.head(pull.head);
  world.script(answer("F1"), finish);
  await repo.comment(pull.number, "/forge revise");
  await world.run(repo, 3);

  expect(repo.head(pull.head)).toBe(theirs);
  expect(pull.draft).toBe(false);
  expect(pull.body).toContain(`Closes #${issue.number}`);
  expect(pull.body).not.toMatch(/This is a draft|Refs #|out of date/i);
  expect(statuses(repo, pull.number).at(-1).body).toContain("needed no new commit");
});

test("a finished draft that only ran out of budget becomes ready, and its check run says so", async () => {
  const files = project({}, "budget: { steps: 2 }");
  const whole = [
    planFix,
    together(write("src/add.js", FIXED), write("test/add.test.js", NEW_TEST)),
  ];
  const { repo, pull } = await world.withPull({ files }, whole);
  expect(repo.checkRuns.map(({ conclusion }) => conclusion)).toEqual(["action_required"]);

  world.script(answer("F1"), finish);
  await repo.comment(pull.number, "/forge revise");
  await world.run(repo, 2);

  expect(pull.draft).toBe(false);
  expect(pull.body).toContain("**proven**");
  expect(repo.checkRuns.map(({ conclusion }) => conclusion)).toEqual(["success"]);
});

test("a command during a run joins its task, and one that comes as it finishes starts the next", async () => {
  const { repo, pull, number } = await personsPull(world);
  const theirs = repo.head(pull.head);
  const first = pause();
  const push = world.github.hold({ method: "POST", path: /receive-pack$/ });

  world.script(first.step, together(answer("F2"), answer("F3")), finish);
  const {
    threads: [grows],
  } = await repo.review(number, { body: "/forge revise", comments: [remark("Name these.")] });
  await first.reached;
  const {
    threads: [added],
  } = await repo.review(number, {
    body: "/forge revise Keep it short.",
    comments: [remark("Both.")],
  });
  await world.dispatched(repo, number);
  first.release(renameAndAnswer);

  await push.reached;
  expect(world.model.requests[1].last).toMatch(/"F2".*Keep it short.*"F3".*Both/s);
  await repo.replyInThread(grows, "/forge revise And document them.");
  await world.dispatched(repo, number);

  const second = pause();
  world.script(second.step, finish);
  push.release();
  await second.reached;
  expect([grows.resolved, added.resolved]).toEqual([false, true]);
  expect(briefing()).toMatch(/"F1".*And document them/s);
  second.release(together(change("README.md", "left + right\n", "Document add()"), answer("F1")));

  const run = await world.run(repo, 2);
  expect(run.result).toBe("published");
  expect((await world.events(run))[0].start.beforeForge).toBe(theirs);
  expect(repo.log(pull.head)[0].subject).toBe("Document add()");
  expect(grows.resolved).toBe(true);
  expect(replies(grows)).toHaveLength(2);
});

test("a fork's pull request is declined with the reason, also from main or a deleted fork", async () => {
  const repo = await world.repository();

  for (const [fork, by] of [
    [true, "outsider"],
    ["deleted", "another"],
  ]) {
    const { number } = await repo.openPull({ fork, head: "main", by });
    expect(await world.ask(repo, number, "/forge revise Tidy up")).toContain("in a fork");
  }
  expect(await world.runs(repo)).toEqual([]);
  expect(repo.pushes).toEqual([]);
});
