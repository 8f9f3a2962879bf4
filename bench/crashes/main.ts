// Runs that are killed at seeded points while GitHub fails, beside the same runs left in peace.
//   npx tsx bench/crashes/main.ts [--runs 100] [--seed 1]
// With FORGE_BENCH_DATABASE_URL, every fifth wave is on that PostgreSQL server.
import { Command } from "commander";
import { buildProduct } from "../support/product.js";
import { report } from "../support/results.js";
import { scratchDir } from "../support/scratch.js";
import { positive } from "./options.js";
import { planWaves, WAVE_SIZE } from "./plan.js";
import { type Played, play } from "./scenario.js";
import { complaintsAbout, resultsOf, tally, together } from "./summary.js";

const { runs, seed } = new Command("crashes")
  .option("--runs <count>", "how many runs", positive, 100)
  .option("--seed <text>", "decides the kills and the faults", "1")
  .parse()
  .opts<{ runs: number; seed: string }>();

const serverUrl = process.env.FORGE_BENCH_DATABASE_URL;
const waves = planWaves(runs, seed);
const onServer = waves.filter((_, index) => serverUrl && index % 5 === 1);
const stores = [
  { waves: waves.filter((wave) => !onServer.includes(wave)) },
  { waves: onServer, serverUrl },
].filter((store) => store.waves.length > 0);

/** The stores go side by side, because each mostly waits: for a start, or for a heartbeat to lapse. */
async function playAll(title: string, seed?: string): Promise<Played> {
  const began = performance.now();
  const onWave = (): void => void process.stdout.write(".");

  process.stdout.write(`${title} `);
  const parts = await Promise.all(
    stores.map((store) => play({ ...store, seed, onWave, dir: scratchDir() })),
  );
  console.log(` ${Math.round((performance.now() - began) / 1000)} s`);
  return together(parts);
}

buildProduct();
console.log(
  `${runs} runs, ${WAVE_SIZE} at a time, seed ${seed}. ` +
    (serverUrl
      ? `${onServer.flatMap(({ jobs }) => jobs).length} are on PostgreSQL, the others on PGlite.`
      : "All are on PGlite: set FORGE_BENCH_DATABASE_URL to add PostgreSQL and empty disks."),
);

const killed = await playAll("With kills and faults", seed);
const calm = await playAll("Without");

console.log(
  `\n${killed.kills} kills, ${killed.emptyDisks} followed by an empty disk, met runs in:`,
);
console.log(tally(killed.runs.flatMap(({ landings }) => landings)));
console.log(
  `\n${killed.runs.filter(({ job }) => job.missed).length} requests came while Forge was down.`,
);
const acts = killed.runs.flatMap(({ job, overruled }) => (overruled && job.word?.act) || []);
console.log(`A person:\n${tally(acts)}`);
console.log(`GitHub's faults:\n${tally(killed.faults)}`);

for (const run of killed.runs.filter((it) => complaintsAbout(it).length > 0)) {
  console.log(`\n${run.job.name} ${complaintsAbout(run).join(", ")}.`);
  console.log(
    [JSON.stringify(run.job), `Hit in: ${run.landings.join("; ")}`, ...run.log].join("\n"),
  );
}

report(resultsOf(killed, calm));
