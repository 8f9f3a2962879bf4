import { boolean, integer, pgTable } from "drizzle-orm/pg-core";
import { exactJson, instant, plainText } from "./columns.js";

/** `parked`: it waits for the branch's live run to end. */
export type WatchState = "watching" | "parked" | "decided";

/** One row for each pull request and commit whose CI Forge has an eye on. */
export const ciWatches = pgTable("ci_watches", {
  repositoryId: plainText("repository_id").notNull(),
  pullNumber: integer("pull_number").notNull(),
  sha: plainText("sha").notNull(),
  branch: plainText("branch").notNull(),
  /** Whom Forge addresses. */
  requester: plainText("requester").notNull(),
  state: plainText("state").$type<WatchState>().notNull().default("watching"),
  /** Counts the looks that were scheduled. Only the latest may act. */
  turn: integer("turn").notNull().default(0),
  since: instant("since").notNull(),
  quietSince: instant("quiet_since"),
  /** The trigger of a `/forge fix` that has not been answered yet. */
  asked: exactJson("asked"),
  /** Forge has said why it will not repair this commit. */
  declined: boolean("declined").notNull().default(false),
  /** The failures that were seen here. One that passes later was a flake. */
  failures: exactJson("failures"),
  /** The ids of the check results that Forge has acted on. */
  handled: exactJson("handled").$type<string[]>(),
  /** Those of them whose re-run is awaited. */
  rerun: exactJson("rerun").$type<string[]>(),
});

/** Pull requests that a person with write access has labelled. */
export const ciOptIns = pgTable("ci_opt_ins", {
  repositoryId: plainText("repository_id").notNull(),
  pullNumber: integer("pull_number").notNull(),
  label: plainText("label").notNull(),
  login: plainText("login").notNull(),
});

/** Checks that failed, and then passed, on one commit. */
export const ciFlakes = pgTable("ci_flakes", {
  repositoryId: plainText("repository_id").notNull(),
  sha: plainText("sha").notNull(),
  key: plainText("key").notNull(),
  fingerprint: exactJson("fingerprint").notNull(),
  seenAt: instant("seen_at").notNull().defaultNow(),
});
