import { randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import { expect } from "vitest";
import { GRACE_DAYS, noteInstallation } from "../../src/app/memory/installations.js";
import { exportMemory, importMemory, listMemory } from "../../src/app/memory/operate.js";
import { splitWords } from "../../src/domain/lesson.js";
import { rankCovering, rankForTask } from "../../src/memory/rank.js";
import { feedbackOnPull, recordFeedback } from "../../src/store/queries/feedback.js";
import { addLesson, countUses, listLessons, retireIdle } from "../../src/store/queries/lessons.js";
import { deleteUninstalled, touchMemory } from "../../src/store/queries/lessons-repositories.js";
import { storedMemory } from "../../src/store/queries/lessons-search.js";
import { bothDatabases, newRun } from "../store/stores.js";

const testOnBoth = bothDatabases();

async function repository({ db }, ...lessons) {
  const repo = { id: randomUUID(), name: `acme/${randomUUID()}`, installationId: randomUUID() };
  await touchMemory(db, repo);

  for (const [text, paths = [], origin] of lessons) {
    await addLesson(
      db,
      repo.id,
      { kind: "convention", text, paths, author: "a", date: "2026-01-01" },
      origin,
    );
  }
  return repo;
}

const standing = async ({ db }, { id }) =>
  (await listLessons(db, id)).map((it) => it.ending ?? it.state);

testOnBoth(
  "search stems and splits words, and sees only this repository's active lessons",
  async (store) => {
    await repository(store, ["Handlers of another repository."]);
    const { id } = await repository(
      store,
      ["Errors name their file."],
      ["Errors keep their file open."],
      ["Keep it short.", ["src/loginHandler.ts"]],
      ["Handlers, says a candidate.", [], { pullNumber: 1 }],
      ["Be kind.", ["src/api/**/*.ts"]],
    );
    const memory = storedMemory(store.db, id);
    const search = async (text) =>
      (await memory.search(splitWords(text))).map((it) => it.lesson.id);

    expect(await search("an error in the handlers'); -- \0 & !")).toEqual(["L3", "L1", "L2"]);
    expect(await search("the")).toEqual([]);
    expect((await memory.near(["src/api/v1/a.ts"])).map((it) => it.id)).toEqual(["L5", "L2", "L1"]);
  },
);

testOnBoth(
  "a file's lesson is ranked by its words, however many match elsewhere",
  async (store) => {
    const elsewhere = Array.from({ length: 110 }, () => ["Round prices half up.", ["web/**"]]);
    const { id } = await repository(
      store,
      ["Keep prices in cents.", ["src/**"]],
      ["Be kind.", ["src/**"]],
      ...elsewhere,
    );
    const topic = { words: ["round", "prices"], paths: ["src/total.js"] };

    const ranked = await rankCovering(storedMemory(store.db, id), topic);
    expect(ranked.map((it) => it.id)).toEqual(["L1", "L2"]);
  },
);

testOnBoth("a lesson that matches a task brings along the others of its folder", async (store) => {
  const { id } = await repository(
    store,
    ["A refund is a new ledger entry.", ["src/money/**"]],
    ["Keep amounts in cents.", ["src/money/**"]],
    ["Deploy on Mondays.", ["ops/**"]],
  );

  const ranked = await rankForTask(storedMemory(store.db, id), { words: ["refunds"], paths: [] });
  expect(ranked.map((it) => it.id)).toEqual(["L1", "L2"]);
});

testOnBoth(
  "a lesson is retired only after both many days and many runs without applying",
  async (store) => {
    const repo = await repository(store, ["Idle."], ["Used."]);
    const [idle, used] = await listLessons(store.db, repo.id);
    await store.db.execute(
      sql`update lessons set created_at = now() - interval '200 days' where repository_id = ${repo.id}`,
    );
    await countUses(store.db, repo.id, "run", { recalled: [idle, used], applied: [used] });

    await retireIdle(store.db, repo.id, { days: 180, runs: 1 });
    expect(await standing(store, repo)).toEqual(["active", "active"]);

    for (const branch of ["a", "b"]) await newRun(store, { repositoryId: repo.id, branch });
    await retireIdle(store.db, repo.id, { days: 201, runs: 1 });
    expect(await standing(store, repo)).toEqual(["active", "active"]);

    await retireIdle(store.db, repo.id, { days: 180, runs: 1 });
    expect(await standing(store, repo)).toEqual([expect.stringContaining("retired"), "active"]);
  },
);

testOnBoth(
  "an uninstall deletes memory after the grace period, unless the App comes back",
  async (store) => {
    const { db } = store;
    const repos = [];
    for (let made = 0; made < 3; made++) repos.push(await repository(store, ["A rule."]));
    const [gone, back, recent] = repos;
    const uninstall = ({ installationId: id }) =>
      noteInstallation(db, { action: "deleted", installation: { id } });

    const item = {
      runId: gone.id,
      itemId: "F1",
      source: "thread",
      author: "a",
      text: "",
      reply: "",
    };
    for (const outcome of ["unanswered", "declined", "unanswered"]) {
      await recordFeedback(db, [{ ...item, repositoryId: gone.id, pullNumber: 1, outcome }]);
    }
    expect(await feedbackOnPull(db, gone.id, 1)).toMatchObject([{ outcome: "declined" }]);
    await uninstall(gone);
    await uninstall(back);
    await db.execute(sql`update memories set uninstalled_at = uninstalled_at - interval '31 days'`);
    await uninstall(recent);
    await noteInstallation(db, {
      action: "created",
      installation: { id: 5 },
      repositories: [back],
    });
    await store.transaction((tx) => deleteUninstalled(tx, GRACE_DAYS));

    expect(await Promise.all(repos.map((it) => standing(store, it)))).toEqual([
      [],
      ["active"],
      ["active"],
    ]);
    expect(await feedbackOnPull(db, gone.id, 1)).toEqual([]);
  },
);

testOnBoth(
  "an edited export replaces lessons and keeps their history, also after a rename",
  async (store) => {
    const repo = await repository(store, ["Use tabs."], ["Be brief."]);
    const name = `${repo.name}-renamed`;
    await touchMemory(store.db, { ...repo, name });

    const exported = await exportMemory(store.db, name);
    const text = `${exported.replace("tabs", "spaces")}\n- Test it.\n  - Id: L2\n`;
    const load = () => importMemory(store, name, { name: "lessons.md", text }, (it) => it);

    expect(await load()).toBe("1 added, 1 replaced, 1 unchanged.");
    expect(await load()).toBe("0 added, 0 replaced, 3 unchanged.");
    expect(await listMemory(store.db, name, false)).not.toContain("tabs");
    expect(await listMemory(store.db, name, true)).toMatch(/Use tabs.\n.*\n.*replaced by L3/);
  },
);
