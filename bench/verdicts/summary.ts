// The three measures, and every miss with its cause.
import { bullets, lines, paragraphs, titledList } from "../../src/text/words.js";
import { ms, type Result } from "../support/results.js";
import { median } from "../support/statistics.js";
import type { Judged, Row } from "./rows.js";

const isProven = ({ proof }: Judged): boolean => proof === "proven" || proof === "new_code";

function isMiss(change: Judged): boolean {
  if (change.kind === "fix") return change.verdict !== "verified" || !isProven(change);
  return change.conclusion === "success" || (change.kind === "no-op" && isProven(change));
}

export function measures(rows: readonly Row[], label: string): Result[] {
  const changes = rows.flatMap((row) => row.changes);
  const fixes = changes.filter(({ kind }) => kind === "fix");
  const wrong = changes.filter(({ kind }) => kind !== "fix");
  if (fixes.length === 0) return [];

  const missed = wrong.filter(isMiss).length;
  const good = fixes.filter((it) => !isMiss(it)).length;
  const green = fixes.filter(({ conclusion }) => conclusion === "success").length;

  return [
    {
      measure: `${label}: wrong changes that succeed, or no-ops called proven`,
      forge: `${missed} of ${wrong.length}`,
      baseline: `exit codes alone: ${wrong.filter(({ hidden }) => hidden).length}`,
      target: "0",
      met: missed === 0,
    },
    {
      measure: `${label}: real fixes verified, and proven or new code`,
      forge: `${good} of ${fixes.length}`,
      target: "95%",
      met: good >= 0.95 * fixes.length,
    },
    { measure: `${label}: real fixes with no alarm`, forge: `${green} of ${fixes.length}` },
    timeMeasure(rows, label),
  ];
}

function timeMeasure(rows: readonly Row[], label: string): Result {
  const pairs = rows.flatMap(({ bare, changes: [fix] }) =>
    bare && fix ? { took: fix.ms, limit: 1.5 * bare.checksMs + bare.focusedMs } : [],
  );
  const ratio = median(pairs.map(({ took, limit }) => took / limit));

  return {
    measure: `${label}: time to a real fix's verdict, median`,
    forge: `${ms(median(pairs.map(({ took }) => took)))}, ${ratio.toFixed(1)} × the limit`,
    baseline: `limit ${ms(median(pairs.map(({ limit }) => limit)))}`,
    target: "1.5 × checks + focused tests",
    met: ratio <= 1,
  };
}

export function details(rows: readonly Row[]): string {
  const changes = rows.flatMap((row) => row.changes.map((change) => ({ row, change })));
  const wrong = changes.filter(({ change }) => change.kind !== "fix");

  const misses = changes
    .filter(({ change }) => isMiss(change))
    .map(({ row, change }) => lines(`${nameOf(row)}: ${describe(change)}`, bullets(change.causes)));

  return paragraphs(
    titledList("Fixes:", tally(rows.flatMap(({ project, unfit }) => (unfit ? [] : project)))),
    titledList("Left out:", tally(rows.flatMap(({ unfit }) => unfit?.split("\n", 1) ?? []))),
    titledList("Wrong changes:", tally(wrong.map(({ change }) => titleOf(change)))),
    titledList("Misses:", misses),
  );
}

export function progress(row: Row): string {
  return lines(`${nameOf(row)} ${row.subject}`, bullets(row.changes.map(describe)), row.unfit);
}

function nameOf({ project, commit }: Row): string {
  return `${project} ${commit.slice(0, 8)}`;
}

function titleOf({ kind, way }: Judged): string {
  return way ? `${kind}, ${way}` : kind;
}

function describe(change: Judged): string {
  const { verdict, proof = "no criterion", conclusion } = change;
  return `${titleOf(change)}: ${verdict}, ${proof}, ${conclusion}`;
}

function tally(names: readonly string[]): string[] {
  return [...new Set(names)].map((name) => `${name}: ${names.filter((it) => it === name).length}`);
}
