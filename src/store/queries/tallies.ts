// Keeps the running totals. Each function belongs in the transaction of what it counts.
import { type SQL, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import type { RunEvent } from "../../domain/events.js";
import { FLOWS } from "../../domain/flow.js";
import type { ModelReply } from "../../domain/model.js";
import type { Db, Write } from "../database/db.js";
import { counters, dailyResults, pullOutcomes, runTotals } from "../schema/tally-tables.js";
import type { Run } from "./runs.js";

export type Counter = typeof counters.$inferSelect;

/** The upper bounds, in seconds, by which tool calls are counted. */
export const TOOL_SECONDS = [0.01, 0.05, 0.25, 1, 5, 30, 120, 600, Number.POSITIVE_INFINITY];

export function tallyEvents(tx: Db, run: Run, events: readonly RunEvent[]): Write[] {
  const replies = events.flatMap((event) => (event.type === "model_replied" ? event.reply : []));
  const usd = sumOf(replies, (reply) => reply.costUsd ?? 0);
  const begun = events.some(({ type, agent }) => type === "run_started" && agent === "main");

  return [
    replies.length > 0 ? addToRun(tx, run.id, replies, usd) : undefined,
    usd > 0 || begun ? addToDay(tx, run, usd, begun) : undefined,
    addToCounters(tx, events.flatMap(countersOf)),
  ].filter((write) => write !== undefined);
}

export async function tallyResult(tx: Db, result: string): Promise<void> {
  await addToCounters(tx, [{ name: "runs", label: result, value: 1 }]);
}

/** Safe to repeat. A pull request that is reopened counts by how it was last closed. */
export async function tallyClosedPull(
  db: Db,
  { merged, closedAt, ...pull }: typeof pullOutcomes.$inferInsert,
): Promise<void> {
  await db
    .insert(pullOutcomes)
    .values({ ...pull, merged, closedAt })
    .onConflictDoUpdate({
      target: [pullOutcomes.repositoryId, pullOutcomes.number],
      set: { merged, closedAt },
      // A merge is final, even if an earlier close is delivered after it.
      setWhere: sql`not ${pullOutcomes.merged}`,
    });
}

function addToRun(tx: Db, runId: string, replies: ModelReply[], usd: number): Write {
  const steps = replies.length;
  const unpricedSteps = replies.filter(({ costUsd }) => costUsd === undefined).length;
  const tokens = sumOf(replies, ({ usage }) => usage.inputTokens + usage.outputTokens);

  return tx
    .insert(runTotals)
    .values({ runId, steps, unpricedSteps, tokens, usd })
    .onConflictDoUpdate({
      target: runTotals.runId,
      set: {
        steps: added(runTotals.steps),
        unpricedSteps: added(runTotals.unpricedSteps),
        tokens: added(runTotals.tokens),
        usd: added(runTotals.usd),
      },
    });
}

function addToDay(tx: Db, run: Run, usd: number, begun: boolean): Write {
  const { countsAs } = FLOWS[run.kind];

  return tx
    .insert(dailyResults)
    .values({
      repositoryId: run.repositoryId,
      day: sql`(now() at time zone 'UTC')::date`,
      usd,
      revisions: Number(begun && countsAs === "revision"),
      repairs: Number(begun && countsAs === "repair"),
    })
    .onConflictDoUpdate({
      target: [dailyResults.repositoryId, dailyResults.day],
      set: {
        usd: added(dailyResults.usd),
        revisions: added(dailyResults.revisions),
        repairs: added(dailyResults.repairs),
      },
    });
}

function countersOf(event: RunEvent): Counter[] {
  if (event.type === "model_replied") {
    const { usage, costUsd = 0 } = event.reply;
    return [
      { name: "tokens", label: "input", value: usage.inputTokens - usage.cachedTokens },
      { name: "tokens", label: "cached_input", value: usage.cachedTokens },
      { name: "tokens", label: "output", value: usage.outputTokens },
      { name: "usd", label: "", value: costUsd },
    ];
  }
  if (event.type !== "tool_finished") return [];

  // A model can invent names without end.
  const label = event.result.errorType === "unknown_tool" ? "unknown" : event.name;
  const seconds = event.durationMs / 1000;
  const bound = TOOL_SECONDS.find((most) => seconds <= most);

  return [
    { name: `tool_calls_within_${bound}`, label, value: 1 },
    { name: "tool_seconds", label, value: seconds },
    { name: "tool_errors", label, value: Number(event.result.status === "error") },
  ];
}

function addToCounters(tx: Db, increments: Counter[]): Write | undefined {
  const sums = new Map<string, Counter>();
  for (const increment of increments.filter(({ value }) => value > 0)) {
    const key = `${increment.name} ${increment.label}`;
    sums.set(key, { ...increment, value: increment.value + (sums.get(key)?.value ?? 0) });
  }
  if (sums.size === 0) return undefined;

  // All workers lock the rows in one order, so that none can deadlock another.
  const rows = [...sums.keys()].sort().flatMap((key) => sums.get(key) ?? []);

  return tx
    .insert(counters)
    .values(rows)
    .onConflictDoUpdate({
      target: [counters.name, counters.label],
      set: { value: added(counters.value) },
    });
}

function added(column: PgColumn): SQL {
  return sql`${column} + excluded.${sql.identifier(column.name)}`;
}

function sumOf<T>(items: readonly T[], amount: (item: T) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}
