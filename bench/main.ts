// Runs every benchmark, or those named, one after another, and prints one table.
//   npm run bench [-- NAME...]
//   npm run bench -- verdicts PATH...
// A benchmark is bench/NAME/main.ts. Each has a process of its own, so none sees another's heap.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { machineLine } from "./support/machine.js";
import { buildProduct } from "./support/product.js";
import { RESULTS_FILE, type Result, table } from "./support/results.js";
import { scratchDir } from "./support/scratch.js";

const BENCH = fileURLToPath(new URL(".", import.meta.url));
/** These need a model, real projects or registries, so each runs only alone, with its options. */
const OPT_IN = ["installs", "real-model", "tester", "verdicts"];

const entryOf = (name: string): string => join(BENCH, name, "main.ts");

function run(name: string): Result[] {
  const file = join(scratchDir(), "results.jsonl");
  writeFileSync(file, "");

  console.log(`\n## ${name}\n`);
  const { status, signal } = spawnSync(process.execPath, [...process.execArgv, entryOf(name)], {
    env: { ...process.env, [RESULTS_FILE]: file },
    stdio: "inherit",
  });

  const lines = readFileSync(file, "utf8").split("\n").filter(Boolean);
  const results = lines.map((line): Result => JSON.parse(line));
  if (status === 0 || results.some(({ met }) => met === false)) return results;

  return [...results, { measure: name, forge: `broke off (${signal ?? status})`, met: false }];
}

const known = readdirSync(BENCH).filter(
  (name) => !OPT_IN.includes(name) && existsSync(entryOf(name)),
);
const named = process.argv.slice(2);
const [first = "", ...options] = named;

if (OPT_IN.includes(first)) {
  const args = [...process.execArgv, entryOf(first), ...options];
  process.exit(spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1);
}

const unknown = named.find((name) => !known.includes(name));

if (unknown !== undefined) {
  console.error(
    `There is no benchmark "${unknown}". There are: ${[...known, ...OPT_IN].join(", ")}.\n` +
      "To pass options, run one alone: npx tsx bench/NAME/main.ts",
  );
  process.exit(2);
}

buildProduct();
const results = (named.length > 0 ? named : known).flatMap(run);

console.log(`\n## Results\n\n${table(results)}\n\n${machineLine()}`);
if (results.some(({ met }) => met === false)) process.exitCode = 1;
