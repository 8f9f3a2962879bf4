// Times the map on repositories made of the given repositories' code, or else of Forge's own.
//   npx tsx bench/repomap/main.ts [--files 10000,100000] [REPOSITORY...]
import { monitorEventLoopDelay } from "node:perf_hooks";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { parseQuery } from "../../src/repomap/query.js";
import { renderRanking } from "../../src/repomap/render.js";
import { createMapper } from "../../test/support/mapper.js";
import { megabytes, ms, type Result, report } from "../support/results.js";
import { scratchDir } from "../support/scratch.js";
import { buildCorpus, samplesOf } from "./corpus.js";
import { sourceAt } from "./source.js";

const FORGE = fileURLToPath(new URL("../..", import.meta.url));
const QUERY = parseQuery("Retry a request when the connection is closed before the headers arrive");

const { values, positionals } = parseArgs({
  options: { files: { type: "string", default: "10000" } },
  allowPositionals: true,
});

/** CPU time is that of all of this process's threads, without git's. */
async function timed(measure: string, work: () => Promise<void>): Promise<Result> {
  const delay = monitorEventLoopDelay();
  delay.enable();
  const start = performance.now();
  const before = process.cpuUsage();

  await work();
  const wall = performance.now() - start;
  const { user, system } = process.cpuUsage(before);

  // The monitor sees the last stall only at its next tick.
  await new Promise((resolve) => setTimeout(resolve, 20));
  delay.disable();

  const details = [
    `CPU ${ms((user + system) / 1000)}`,
    `longest stall ${ms(delay.max / 1e6)}`,
    megabytes(process.memoryUsage.rss()),
  ];
  return { measure, forge: `${ms(wall)} (${details.join(", ")})` };
}

const repositories = positionals.length > 0 ? positionals : [FORGE];
const samples = (await Promise.all(repositories.map(samplesOf))).flat();
const results: Result[] = [];

for (const size of values.files.split(",").map(Number)) {
  const dir = scratchDir();
  const { commit, bytes } = await buildCorpus(dir, samples, size);
  const mapper = createMapper({ onError: console.error });

  for (const state of ["cold", "warm"]) {
    const result = await timed(`Map of ${size} files, ${megabytes(bytes)}, ${state}`, async () => {
      const map = await mapper.map(sourceAt(dir), { tree: commit, commit });
      if (map.unread > 0) throw new Error(`${map.unread} files could not be read.`);
      renderRanking(map, QUERY, 1000);
    });
    results.push(result);
  }
}

report(results);
