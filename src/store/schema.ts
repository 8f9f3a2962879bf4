// The tables as queries see them. migrations/ creates them, with their keys and indexes.
import { bigint, integer, pgTable } from "drizzle-orm/pg-core";
import type { InboxMessage } from "../core/events.js";
import type { Task } from "../core/task.js";
import { bytea, exactJson, instant, plainText } from "./columns.js";

export type RunState = "queued" | "running" | "waiting" | "finished";

export const schemaVersions = pgTable("schema_versions", {
  version: integer("version").primaryKey(),
});

export const deliveries = pgTable("deliveries", {
  id: plainText("id").primaryKey(),
  event: plainText("event").notNull(),
  trigger: exactJson("trigger"),
  receivedAt: instant("received_at").notNull().defaultNow(),
  handledAt: instant("handled_at"),
});

export const runs = pgTable("runs", {
  id: plainText("id").primaryKey(),
  /** The order of creation, which ids give only as far as the machines' clocks agree. */
  ordinal: bigint("ordinal", { mode: "number" }).notNull().generatedAlwaysAsIdentity(),
  repositoryId: plainText("repository_id").notNull(),
  /** `owner/name` */
  repository: plainText("repository").notNull(),
  installationId: plainText("installation_id").notNull(),
  branch: plainText("branch").notNull(),
  kind: plainText("kind").$type<Task["kind"]>().notNull(),
  /** The number of the issue or pull request. */
  subject: integer("subject").notNull(),
  requester: plainText("requester").notNull(),
  request: exactJson("request"),
  state: plainText("state").$type<RunState>().notNull().default("queued"),
  result: plainText("result"),
  /** How often a worker has claimed the run. Only the latest claim may write. */
  attempt: integer("attempt").notNull().default(0),
  /** How many attempts ended without settling the run. */
  crashes: integer("crashes").notNull().default(0),
  stopReason: plainText("stop_reason"),
  statusCommentId: plainText("status_comment_id"),
  createdAt: instant("created_at").notNull().defaultNow(),
  updatedAt: instant("updated_at").notNull().defaultNow(),
  finishedAt: instant("finished_at"),
});

export const runEvents = pgTable("run_events", {
  runId: plainText("run_id").notNull(),
  seq: integer("seq").notNull(),
  event: exactJson("event").notNull(),
});

export const attachmentParts = pgTable("attachment_parts", {
  runId: plainText("run_id").notNull(),
  name: plainText("name").notNull(),
  part: integer("part").notNull(),
  bytes: bytea("bytes").notNull(),
});

export const inboxMessages = pgTable("inbox_messages", {
  id: bigint("id", { mode: "number" }).primaryKey().generatedAlwaysAsIdentity(),
  runId: plainText("run_id").notNull(),
  kind: plainText("kind").$type<InboxMessage["kind"]>().notNull(),
  author: plainText("author").notNull(),
  text: plainText("text").notNull(),
});

export const pullRequests = pgTable("pull_requests", {
  repositoryId: plainText("repository_id").notNull(),
  number: integer("number").notNull(),
  branch: plainText("branch").notNull(),
  issue: integer("issue").notNull(),
});
