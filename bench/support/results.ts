import { appendFileSync } from "node:fs";
import { machineLine } from "./machine.js";

/** Names the file in which bench/main.ts collects the rows, as a line of JSON each. */
export const RESULTS_FILE = "FORGE_BENCH_RESULTS";

export interface Result {
  measure: string;
  forge: string;
  /** Measured in the same run. */
  baseline?: string;
  /** A row that only informs has neither `target` nor `met`. */
  target?: string;
  met?: boolean;
}

export function ms(value: number): string {
  return `${value < 100 ? value.toFixed(1) : Math.round(value).toLocaleString("en")} ms`;
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / 1e6)} MB`;
}

/** As Markdown. */
export function table(results: readonly Result[]): string {
  const head = ["Measure", "Forge", "Baseline", "Target", "Met"];
  const body = results.map(({ measure, forge, baseline = "", target = "", met }) => {
    const verdict = met ? "yes" : "NO";
    return [measure, forge, baseline, target, met === undefined ? "" : verdict];
  });

  const widths = head.map((title, column) =>
    Math.max(title.length, ...body.map((row) => row[column]?.length ?? 0)),
  );
  const line = (cells: string[]): string =>
    `| ${cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |`;

  return [head, widths.map((width) => "-".repeat(width)), ...body].map(line).join("\n");
}

/** Prints a benchmark's rows and hands them to bench/main.ts. A missed target fails the process. */
export function report(results: readonly Result[]): void {
  console.log(`\n${table(results)}\n\n${machineLine()}`);
  if (results.some(({ met }) => met === false)) process.exitCode = 1;

  const file = process.env[RESULTS_FILE];
  if (file) appendFileSync(file, results.map((row) => `${JSON.stringify(row)}\n`).join(""));
}
