// Running totals, so that lists, charts and metrics never read an event log.
import { boolean, date, doublePrecision, integer, pgTable } from "drizzle-orm/pg-core";
import { instant, plainText } from "./columns.js";

export const runTotals = pgTable("run_totals", {
  runId: plainText("run_id").primaryKey(),
  steps: integer("steps").notNull(),
  unpricedSteps: integer("unpriced_steps").notNull(),
  tokens: doublePrecision("tokens").notNull(),
  usd: doublePrecision("usd").notNull(),
});

/** One repository's day, in UTC. It outlives the runs that it counts. */
export const dailyResults = pgTable("daily_results", {
  repositoryId: plainText("repository_id").notNull(),
  day: date("day").notNull(),
  usd: doublePrecision("usd").notNull(),
  revisions: integer("revisions").notNull(),
  repairs: integer("repairs").notNull(),
});

/** What became of the pull requests that Forge opened, or had a run on. */
export const pullOutcomes = pgTable("pull_outcomes", {
  repositoryId: plainText("repository_id").notNull(),
  number: integer("number").notNull(),
  merged: boolean("merged").notNull(),
  closedAt: instant("closed_at").notNull(),
});

export type CounterName =
  "runs" | "tokens" | "usd" | "tool_errors" | "tool_seconds" | `tool_calls_within_${string}`;

/** Sums since the database was made. They only ever grow. */
export const counters = pgTable("counters", {
  name: plainText("name").$type<CounterName>().notNull(),
  label: plainText("label").notNull(),
  value: doublePrecision("value").notNull(),
});
