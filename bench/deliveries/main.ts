// How fast Forge answers a steady stream of deliveries while runs work, beside a bare Probot app.
//   npx tsx bench/deliveries/main.ts [--count 2000] [--rate 50] [--store NAME] [--profile DIR]
// PostgreSQL is measured if FORGE_BENCH_DATABASE_URL names a server.
import { resolve } from "node:path";
import { Command, Option } from "commander";
import { positive } from "../crashes/options.js";
import { buildProduct } from "../support/product.js";
import { ms, type Result, report } from "../support/results.js";
import { scratchDir } from "../support/scratch.js";
import { percentile } from "../support/statistics.js";
import { type Measured, measure, RUNS } from "./measure.js";
import type { Answer } from "./sender.js";

const program = new Command("deliveries")
  .option("--count <number>", "deliveries to send", positive, 2000)
  .option("--rate <number>", "deliveries a second", positive, 50)
  .addOption(new Option("--store <name>", "measure only this").choices(["PGlite", "PostgreSQL"]))
  .option("--profile <dir>", "write a CPU profile of Forge there, for each store")
  .parse();
const { count, rate, store, profile } = program.opts<{
  count: number;
  rate: number;
  store?: string;
  profile?: string;
}>();

function resultsOf(name: string, { forge, bare, lost, replies, stopMs }: Measured): Result[] {
  function latency(what: string, share: number, limitMs: number): Result {
    const of = (answers: Answer[]): number =>
      percentile(
        answers.map((it) => it.ms),
        share,
      );

    return {
      measure: `Deliveries on ${name}: ${what} answer`,
      forge: ms(of(forge)),
      baseline: ms(of(bare)),
      target: `under ${limitMs} ms`,
      met: of(forge) < limitMs,
    };
  }

  return [
    {
      measure: `Deliveries on ${name}: lost, of ${count.toLocaleString("en")}`,
      forge: replies === count ? String(lost) : `${lost}, with ${replies} replies`,
      baseline: String(bare.filter(({ status }) => status !== 200).length),
      target: "0",
      met: lost === 0 && replies === count,
    },
    latency("median", 0.5, 25),
    latency("p99", 0.99, 250),
    {
      measure: `SIGTERM to exit on ${name}, with ${RUNS} runs at work`,
      forge: ms(stopMs),
      target: "under 10 s",
      met: stopMs < 10_000,
    },
  ];
}

const serverUrl = process.env.FORGE_BENCH_DATABASE_URL;
if (!serverUrl) {
  const advice = "To measure PostgreSQL, set FORGE_BENCH_DATABASE_URL.";
  if (store === "PostgreSQL") program.error(advice);
  console.log(advice);
}

const stores = [{ name: "PGlite" }, ...(serverUrl ? [{ name: "PostgreSQL", serverUrl }] : [])];
const results: Result[] = [];
buildProduct();

for (const { name, ...database } of stores.filter((it) => !store || it.name === store)) {
  const nodeArgs = profile
    ? ["--cpu-prof", `--cpu-prof-dir=${resolve(profile)}`, `--cpu-prof-name=${name}.cpuprofile`]
    : [];
  const measured = await measure({
    ...database,
    count,
    perSecond: rate,
    nodeArgs,
    dir: scratchDir(),
  });

  console.log(
    `${name}: ${count} deliveries of ${Math.round(measured.bytes / 1000)} kB at ${rate} a second, ` +
      `while ${RUNS} runs took ${measured.steps} steps. The last was dispatched ` +
      `${(measured.backlogMs / 1000).toFixed(1)} s after its answer.`,
  );
  results.push(...resultsOf(name, measured));
}

report(results);
