import { expect, test } from "vitest";
import { readJobs } from "../../../src/project/ci/workflows.js";
import { parseRepositoryConfig } from "../../../src/project/config.js";
import { provideServices } from "../../../src/project/services/provide.js";
import { unknownServices, wantedServices } from "../../../src/project/services/wanted.js";
import { tempDir } from "../../support/temp.js";

const FILE = ".github/workflows/ci.yml";

function jobsOf(job) {
  return readJobs({ paths: [FILE], text: async () => `on: push\njobs:\n  test:\n    ${job}` });
}

test.each([
  ["services: { db: { image: 'postgres:16-alpine' }, kv: { image: redis } }", "postgres redis"],
  ["services: { db: { image: 'docker.io/postgis/postgis:17-3.5' } }", "postgres"],
  ["services: { kv: { image: 'valkey/valkey:$" + "{{ matrix.v }}' } }", "redis"],
  ["services: { postgres: { image: '$" + "{{ matrix.image }}' } }", "postgres"],
  ["steps: [{ uses: supercharge/redis-github-action@1.8.0 }]", "redis"],
  ["steps: [{ run: sudo systemctl start postgresql.service }]", "postgres"],
  ["services: { redis: { image: oliver006/redis_exporter } }", ""],
])("%s wants: %s", async (job, names) => {
  const wanted = wantedServices(undefined, await jobsOf(job), {});
  expect(wanted.map(({ name }) => name).join(" ")).toBe(names);
});

test("forge.yml's list replaces the workflow's, and a service that Forge lacks is named", async () => {
  const jobs = await jobsOf("services: { a: { image: redis }, b: { image: 'mysql:8' } }");
  const { config } = parseRepositoryConfig("services: PostgreSQL");

  expect(wantedServices(config.services, jobs, {})).toMatchObject([{ name: "postgres" }]);
  expect(wantedServices([], jobs, {})).toEqual([]);
  expect(unknownServices(jobs[0])).toEqual(["mysql"]);
  expect(parseRepositoryConfig("services: [reddis]").problems).toMatchObject([
    { key: "services", message: expect.stringContaining('Did you mean "redis"?') },
  ]);
});

test("a missing server is named with its install command, and none starts unconfined", () => {
  const wanted = wantedServices(["postgres", "redis"], [], {});

  expect(provideServices(wanted, { confined: true, root: tempDir() }).problem).toMatch(
    /PostgreSQL \(forge.yml\) and Redis .*`apt-get install postgresql redis-server`/,
  );
  expect(provideServices(wanted, { confined: false }).problem).toContain("FORGE_SANDBOX=none");
});
