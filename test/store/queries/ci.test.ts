import { randomUUID } from "node:crypto";
import { expect } from "vitest";
import { repairTask } from "../../../src/app/flows/ci/diagnosis/task.js";
import { learnFromPasses } from "../../../src/app/flows/ci/learn.js";
import { endTurn, recentFlakes, recordFlakes, touchWatch } from "../../../src/store/queries/ci.js";
import { feedbackOnPull } from "../../../src/store/queries/feedback.js";
import { failure, redact, tap } from "../../app/flows/ci/diagnosis/fixtures.js";
import { bothDatabases } from "../stores.js";

const testOnBoth = bothDatabases();
const DAY_MS = 24 * 60 * 60_000;

testOnBoth(
  "an event voids the look in progress, and restarts only a stopped clock",
  async ({ db }) => {
    const fields = {
      repositoryId: randomUUID(),
      pullNumber: 1,
      sha: "a",
      branch: "b",
      requester: "c",
    };
    const [early, later, last] = [1000, 2000, 3000].map((time) => new Date(time));

    const first = await touchWatch(db, { ...fields, asked: { text: "fix" } }, early);
    const second = await touchWatch(db, fields, later);
    expect(second).toMatchObject({ since: early, quietSince: later, asked: { text: "fix" } });

    expect(await endTurn(db, first, { state: "decided" })).toBeUndefined();
    expect(await endTurn(db, second, { state: "decided" })).toMatchObject({ state: "decided" });
    expect(await touchWatch(db, fields, last)).toMatchObject({ state: "watching", since: last });
  },
);

testOnBoth("a flake is remembered once, for 30 days", async ({ db }) => {
  const flake = { repositoryId: randomUUID(), sha: "a", key: "CI / test", fingerprint: {} };
  await recordFlakes(db, [flake]);
  await recordFlakes(db, [flake]);

  const after = (days) =>
    recentFlakes(db, flake.repositoryId, new Date(Date.now() + days * DAY_MS));
  expect(await after(29)).toMatchObject([flake]);
  expect(await after(31)).toEqual([]);
});

testOnBoth("what mended a check is stored as feedback once every leg passes", async ({ db }) => {
  const watch = { repositoryId: randomUUID(), pullNumber: 2, sha: "b" };
  const legs = [
    await failure(tap("adds"), { name: "test (1)" }),
    await failure(tap("adds"), { name: "test (2)" }),
  ];
  const pull = { number: 2, title: "Add", headSha: "a" };
  const { repair } = repairTask({
    pull,
    ordinal: 1,
    failures: legs,
    excused: [],
    inherited: [],
    background: [],
  });

  const work = { changes: [{ path: "add.js" }], commits: [{ message: "Make add() add" }] };
  const maker = { run: { id: randomUUID() }, repair, state: { outcome: { work } } };
  const learn = async (...states) => {
    const checks = legs.map(({ check }, index) => ({ ...check, state: states[index] }));
    await learnFromPasses({ store: { db }, redactor: { redact }, watch, maker }, checks);
    return feedbackOnPull(db, watch.repositoryId, 2);
  };

  expect(await learn("passed", "failed")).toEqual([]);
  expect(await learn("passed", "passed")).toMatchObject([
    {
      source: "ci",
      text: 'The CI check "test" failed: npm test\nadds',
      reply: "Commit: Make add() add\nChanged: add.js",
      commitSha: "b",
    },
  ]);
});
