// Large inputs, each in a process of its own that has a cap on its heap and on its time.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { megabytes, type Result, report } from "../support/results.js";
import { CASES } from "./cases.js";

const HEAP_MB = 256;
const SECONDS = 60;

function capped(name: string): Result[] {
  const args = [`--max-old-space-size=${HEAP_MB}`, ...process.execArgv];
  const { status, signal, stdout } = spawnSync(
    process.execPath,
    [...args, fileURLToPath(import.meta.url), name],
    { timeout: SECONDS * 1000, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] },
  );

  if (status === 0) return JSON.parse(stdout);
  return [{ measure: name, forge: `broke off (${signal ?? status})`, met: false }];
}

const measure = CASES[process.argv[2] ?? ""];

if (measure) {
  const results = await measure();
  const memory = megabytes(process.resourceUsage().maxRSS * 1024);
  const rows = results.map((row) => ({ ...row, forge: `${row.forge}; ${memory}` }));
  process.stdout.write(JSON.stringify(rows), () => process.exit(0));
} else {
  report(Object.keys(CASES).flatMap(capped));
}
