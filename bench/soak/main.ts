// Memory and the write-ahead log over many small runs, in one process on the embedded store.
//   npx tsx bench/soak/main.ts [--runs 700]
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { fix, project } from "../../test/support/project.js";
import type { RecordedRequest } from "../../test/support/scripted-model.js";
import { wholeNumber } from "../support/options.js";
import { megabytes, report } from "../support/results.js";
import { withStage } from "../support/stage.js";
import { median } from "../support/statistics.js";

const MOST_MEMORY = 600e6;
const MOST_WAL = 256e6;
const AT_ONCE = 2;
const SAMPLE_MS = 250;

const { values } = parseArgs({ options: { runs: { type: "string", default: "700" } } });
const runs = wholeNumber("--runs", values.runs, 8);

interface Sample {
  /** How many runs had ended. */
  ended: number;
  memory: number;
  wal: number;
}

function residentBytes(pid: number, field: "VmRSS" | "VmHWM"): number {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return Number(new RegExp(`${field}:\\s*(\\d+) kB`).exec(status)?.[1]) * 1024;
}

function bytesIn(dir: string): number {
  const sizes = readdirSync(dir).map(
    (name) => statSync(join(dir, name), { throwIfNoEntry: false })?.size ?? 0,
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}

const script = ({ turn }: RecordedRequest) => fix[turn] ?? { text: "That is all." };

await withStage({ script, env: { FORGE_CONCURRENCY: String(AT_ONCE) } }, async (stage) => {
  const { forge, github, model, dataDir } = stage;
  const repo = await github.createRepository({ files: project() });
  const samples: Sample[] = [];
  let ended = 0;

  const sampler = setInterval(() => {
    const wal = bytesIn(join(dataDir, "database", "pg_wal"));
    samples.push({ ended, memory: residentBytes(forge.pid, "VmRSS"), wal });
  }, SAMPLE_MS).unref();

  for (let opened = 0; ended < runs; ended++) {
    for (; opened < Math.min(runs, ended + AT_ONCE); opened++) {
      // Each run begins at a commit of its own, so that no cache is spared a new entry.
      await repo.push({ files: { [`src/extra${opened}.js`]: `exports.number = ${opened};\n` } });
      await repo.openIssue({ title: "add() subtracts", body: "2 + 2 is 0.", labels: ["forge"] });
    }

    const other = (await stage.settled(ended + 1)).find((ending) => ending !== "published");
    if (other) throw new Error(`A run ended as ${other}, and not with a verified pull request.`);

    model.requests.length = 0;
    if (ended % 20 === 19)
      console.log(`${ended + 1} runs: ${megabytes(samples.at(-1)?.memory ?? 0)}`);
  }
  clearInterval(sampler);

  const quarter = (number: number): number =>
    median(
      samples
        .filter((sample) => Math.floor((4 * sample.ended) / runs) === number - 1)
        .map(({ memory }) => memory),
    );
  const highest = (key: "memory" | "wal"): number =>
    samples.reduce((most, sample) => Math.max(most, sample[key]), 0);

  report([
    {
      measure: `Highest memory during ${runs} runs, embedded store`,
      forge: megabytes(highest("memory")),
      target: `under ${megabytes(MOST_MEMORY)}`,
      met: highest("memory") < MOST_MEMORY,
    },
    {
      measure: "Memory in the last quarter of those runs",
      forge: megabytes(quarter(4)),
      baseline: `${megabytes(quarter(2))}: the second quarter`,
    },
    {
      measure: "Highest memory since the start, which creates the database",
      forge: megabytes(residentBytes(forge.pid, "VmHWM")),
    },
    {
      measure: "Largest WAL during those runs",
      forge: megabytes(highest("wal")),
      target: `under ${megabytes(MOST_WAL)}`,
      met: highest("wal") < MOST_WAL,
    },
  ]);
});
