import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { runForge } from "../support/forge-process.js";
import { commit, done, editFix, planFix, project, together } from "../support/project.js";
import { statuses, useWorld } from "../support/world.js";
import { finish, RENAMED, remark, renameAndAnswer } from "./revision.js";

const world = useWorld();

const files = project({}, "commits: { signed: true }");
const fix = [together(planFix, editFix, commit()), done];

test("signed commits are named by their published ids, also when an attempt ends as the branch moves", async () => {
  const { repo, pull } = await world.withPull({ files }, fix);
  const opened = pull.headSha;

  // The rate limit ends the attempt after the ref has moved, and before the push is logged.
  const limit = { status: 429, headers: { "retry-after": "0" }, times: 4 };
  world.github.fail({ body: /updateRefs/, afterEffect: true, ...limit });
  world.script(renameAndAnswer, finish);
  const { threads } = await repo.review(pull.number, {
    body: "/forge revise",
    comments: [remark("Name these.")],
  });

  const run = await world.run(repo, 2);
  const events = await world.events(run);
  const { sha: unsigned } = events.find(({ type }) => type === "committed").commit;
  const [head] = repo.log(pull.head);

  expect(run.result).toBe("published");
  expect(events.filter(({ type }) => /signed|pushed/.test(type))).toMatchObject([
    { attempt: 1, ids: { [unsigned]: head.sha } },
    { attempt: 2, commit: head.sha },
  ]);
  expect(head.parents).toEqual([opened]);
  expect(repo.readFile(pull.head, "src/add.js").toString()).toBe(RENAMED);
  expect(world.github.requests.filter(({ path }) => path.endsWith("receive-pack"))).toEqual([]);

  const reply = threads[0].comments[1].body;
  expect(reply).toContain(head.sha.slice(0, 7));
  expect(pull.body).toContain(head.sha.slice(0, 7));
  expect(repo.checkRuns.map(({ suite }) => suite.sha)).toEqual([opened, head.sha]);

  const written = [pull.body, reply, statuses(repo, pull.number)[0].body];
  expect(written.join()).not.toContain(unsigned.slice(0, 7));
});

test("a running server writes a backup of its embedded database", async () => {
  const place = { cwd: world.dir, env: { FORGE_DATA_DIR: world.dataDir } };
  expect(await runForge(["backup", "backup.gz"], place)).toMatchObject({ code: 0 });
  expect(gunzipSync(readFileSync(join(world.dir, "backup.gz"))).toString()).toContain(
    '{"table":"runs"',
  );
});
