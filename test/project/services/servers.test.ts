import { expect } from "vitest";
import { freshCheckout } from "../../../src/project/checkouts.js";
import { measure } from "../../../src/project/command.js";
import { postgres } from "../../../src/project/services/postgres.js";
import { redis } from "../../../src/project/services/redis.js";
import { hasBubblewrap, testNeeding } from "../../support/machine.js";
import { twoCommits } from "../../support/two-commits.js";

const postgresTest = testNeeding("bubblewrap and PostgreSQL", hasBubblewrap && postgres.find("/"));
const redisTest = testNeeding("bubblewrap and Redis", hasBubblewrap && redis.find("/"));

/** For each side of a change, a function that runs a command there and gives its output. */
async function bothSides(files) {
  const { base, head, parts } = await twoCommits(files, { a: "changed\n" });

  return Promise.all(
    [base, head].map(async (commit) => {
      const checkout = await freshCheckout(parts, commit);
      return async (command) => (await measure(parts, checkout, command)).output;
    }),
  );
}

postgresTest(
  "PostgreSQL is as the workflow has it, and keeps only what set-up stored",
  async () => {
    const sides = await bothSides({
      ".github/forge.yml": `setup: ['psql -c "create table t (n int)"']`,
      ".github/workflows/ci.yml": `on: push
jobs:
  test:
    services:
      db:
        image: postgres:16
        env: { POSTGRES_USER: app, POSTGRES_DB: "app's test" }
        ports: ["5433:5432"]`,
    });
    const command = `psql "$DATABASE_URL" -qc "insert into t values (1)"
    psql -h db -p 5433 -Atc "select count(*), current_user, current_database() from t"`;

    const outputs = await Promise.all(sides.map((run) => run(command)));
    expect([...outputs, await sides[0](command)]).toEqual(Array(3).fill("1|app|app's test"));
  },
);

redisTest("Redis keeps what the build stored, for its own checkout alone", async () => {
  const build = "redis-cli set n 10";
  const [built, other] = await bothSides({
    ".github/forge.yml": `services: [redis]\nbuild: ${build}\nenv: { REDIS_URL: "redis://localhost/3" }`,
  });

  await built(build);
  expect([await built("redis-cli incr n"), await built("redis-cli incr n")]).toEqual(["11", "11"]);
  expect(await other('redis-cli incr n; echo "$REDIS_URL"; wait')).toBe("1\nredis://localhost/3");
});
