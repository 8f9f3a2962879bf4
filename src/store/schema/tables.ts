// The tables as queries see them. migrations/ creates them, with their keys and indexes.
import { bigint, boolean, integer, pgTable } from "drizzle-orm/pg-core";
import type { InboxMessage } from "../../domain/events.js";
import type { RunKind } from "../../domain/flow.js";
import type { RevisedCode } from "../../domain/lesson.js";
import type { FeedbackAnswer } from "../../domain/outcome.js";
import type { RunStatus } from "../../domain/run-status.js";
import { bytea, exactJson, instant, plainText } from "./columns.js";

export { ciFlakes, ciOptIns, ciWatches } from "./ci-tables.js";
export { learningCalls, lessons, lessonUses, memories } from "./lesson-tables.js";
export { counters, dailyResults, pullOutcomes, runTotals } from "./tally-tables.js";
export { bookmarks, dailySpending } from "./upkeep-tables.js";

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
  kind: plainText("kind").$type<RunKind>().notNull(),
  /** The number of the issue or pull request. */
  subject: integer("subject").notNull(),
  requester: plainText("requester").notNull(),
  request: exactJson("request"),
  state: plainText("state").$type<RunStatus>().notNull().default("queued"),
  result: plainText("result"),
  /** How often a worker has claimed the run. Only the latest claim may write. */
  attempt: integer("attempt").notNull().default(0),
  /** How many attempts ended without settling the run. */
  crashes: integer("crashes").notNull().default(0),
  /** How many attempts an outage has put off since the run last came to rest. */
  postponements: integer("postponements").notNull().default(0),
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
  feedback: exactJson("feedback").$type<InboxMessage["feedback"]>(),
  /** The ids of the comments whose text the message carries. */
  covered: exactJson("covered").$type<string[]>(),
  /** The delivery to dispatch again if the run ends without having read the message. */
  deliveryId: plainText("delivery_id"),
  /** Not for this run, which could not act on it: it waits for the run to end. */
  deferred: boolean("deferred").notNull().default(false),
});

export const pullRequests = pgTable("pull_requests", {
  repositoryId: plainText("repository_id").notNull(),
  number: integer("number").notNull(),
  branch: plainText("branch").notNull(),
  issue: integer("issue").notNull(),
  openedAsDraft: boolean("opened_as_draft").notNull().default(false),
  /** What Forge last wrote into the body, to tell it from what people have added since. */
  report: exactJson("report").$type<{ summary: string; proof: string }>(),
});

/** Each item of review and CI feedback, with what became of it. */
export const feedback = pgTable("feedback", {
  runId: plainText("run_id").notNull(),
  itemId: plainText("item_id").notNull(),
  repositoryId: plainText("repository_id").notNull(),
  pullNumber: integer("pull_number").notNull(),
  source: plainText("source").notNull(),
  ref: plainText("ref"),
  author: plainText("author").notNull(),
  text: plainText("text").notNull(),
  url: plainText("url"),
  path: plainText("path"),
  outcome: plainText("outcome").$type<FeedbackAnswer["outcome"] | "unanswered">().notNull(),
  reply: plainText("reply").notNull(),
  commitSha: plainText("commit_sha"),
  pullOutcome: plainText("pull_outcome").$type<"merged" | "closed">(),
  /** What writers said, and the code before and after: all that the learning call sees. */
  words: plainText("words").notNull().default(""),
  code: exactJson("code").$type<RevisedCode[]>(),
  judgedAt: instant("judged_at"),
  badAnswers: integer("bad_answers").notNull().default(0),
  /** What was learnt from it, as Markdown, until the pull request has been told. */
  news: plainText("news"),
  createdAt: instant("created_at").notNull().defaultNow(),
});

/** People who have been told that they lack write access. */
export const refusals = pgTable("refusals", {
  repositoryId: plainText("repository_id").notNull(),
  login: plainText("login").notNull(),
});
