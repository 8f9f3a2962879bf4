// Usage: tsx bench/repomap/speed.ts [--files 10000,100000] REPOSITORY...
// Times the map on repositories of those sizes, made of the given repositories' code.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { parseArgs } from "node:util";
import { parseQuery } from "../../src/repomap/query.js";
import { renderRanking } from "../../src/repomap/render.js";
import { createMapper } from "../../test/support/mapper.js";
import { buildCorpus, samplesOf } from "./corpus.js";
import { sourceAt } from "./source.js";

const QUERY = parseQuery("Retry a request when the connection is closed before the headers arrive");

const { values, positionals } = parseArgs({
  options: { files: { type: "string", default: "10000,100000" } },
  allowPositionals: true,
});
if (positionals.length === 0) {
  console.error("Usage: tsx bench/repomap/speed.ts [--files 10000,100000] REPOSITORY...");
  process.exit(2);
}

/** CPU time is that of all of this process's threads, without git's. */
async function timed(label: string, work: () => Promise<void>): Promise<void> {
  const delay = monitorEventLoopDelay();
  delay.enable();
  const start = performance.now();
  const before = process.cpuUsage();

  await work();
  const wall = (performance.now() - start) / 1000;
  const { user, system } = process.cpuUsage(before);

  // The monitor sees the last stall only at its next tick.
  await new Promise((resolve) => setTimeout(resolve, 20));
  delay.disable();

  const seconds = [wall, (user + system) / 1e6, delay.max / 1e9].map((it) => `${it.toFixed(2)} s`);
  const memory = `${Math.round(process.memoryUsage.rss() / 1e6)} MB`;
  console.log(`| ${[label, ...seconds, memory, loadavg()[0]?.toFixed(1)].join(" | ")} |`);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}\n`);
console.log("| Map | Wall | CPU | Longest stall | Process memory | Load average |");
console.log("| --- | --- | --- | --- | --- | --- |");

const samples = (await Promise.all(positionals.map(samplesOf))).flat();

for (const size of values.files.split(",").map(Number)) {
  const dir = mkdtempSync(join(tmpdir(), "forge-bench-"));

  try {
    const { commit, bytes } = await buildCorpus(dir, samples, size);
    const source = sourceAt(dir);
    const mapper = createMapper({ onError: console.error });

    for (const state of ["cold", "warm"]) {
      await timed(`${size} files, ${Math.round(bytes / 1e6)} MB, ${state}`, async () => {
        const map = await mapper.map(source, { tree: commit, commit });
        if (map.unread > 0) throw new Error(`${map.unread} files could not be read.`);
        renderRanking(map, QUERY, 1000);
      });
    }
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
