// The tables of codebase memory. Each row belongs to a repository's id, which a rename keeps.
import { boolean, customType, doublePrecision, integer, pgTable, text } from "drizzle-orm/pg-core";
import type { Forbid, Lesson } from "../../domain/lesson.js";
import { exactJson, instant, plainText } from "./columns.js";

export type LessonState = "active" | "candidate" | "ended";
export type UseKind = "recalled" | "applied" | "caught" | "repeated";

const tsvector = customType<{ data: string }>({ dataType: () => "tsvector" });

export const memories = pgTable("memories", {
  repositoryId: plainText("repository_id").primaryKey(),
  /** `owner/name`, as last seen. */
  name: plainText("name").notNull(),
  installationId: plainText("installation_id").notNull(),
  /** Of the newest lesson. */
  lastNumber: integer("last_number").notNull().default(0),
  seenAt: instant("seen_at").notNull().defaultNow(),
  uninstalledAt: instant("uninstalled_at"),
});

export const lessons = pgTable("lessons", {
  repositoryId: plainText("repository_id").notNull(),
  number: integer("number").notNull(),
  state: plainText("state").$type<LessonState>().notNull(),
  /** Why it ended, such as "replaced by L7". */
  ending: plainText("ending"),
  /** The number of the lesson that took its place. */
  replacedBy: integer("replaced_by"),
  kind: plainText("kind").$type<Lesson["kind"]>().notNull(),
  text: plainText("text").notNull(),
  paths: exactJson("paths").$type<string[]>().notNull(),
  forbid: exactJson("forbid").$type<Forbid>(),
  author: plainText("author").notNull(),
  url: plainText("url"),
  date: plainText("date").notNull(),
  /** The pull request whose merge makes a candidate active. */
  pullNumber: integer("pull_number"),
  /** The candidate was shown there while it was open. */
  listed: boolean("listed").notNull().default(false),
  /** The run or delivery that made it, so that a repeated job does not make it again. */
  cause: plainText("cause"),
  /** The folders that `paths` lie in. */
  roots: text("roots").array().notNull(),
  words: tsvector("words").notNull(),
  /** Until the default branch has had one of its paths, their absence means nothing. */
  pathsSeen: boolean("paths_seen").notNull().default(false),
  createdAt: instant("created_at").notNull().defaultNow(),
});

export const lessonUses = pgTable("lesson_uses", {
  repositoryId: plainText("repository_id").notNull(),
  number: integer("number").notNull(),
  kind: plainText("kind").$type<UseKind>().notNull(),
  /** A run or a comment. Each counts once. */
  cause: plainText("cause").notNull(),
  at: instant("at").notNull().defaultNow(),
});

export const learningCalls = pgTable("learning_calls", {
  repositoryId: plainText("repository_id").notNull(),
  installationId: plainText("installation_id").notNull(),
  inputTokens: integer("input_tokens").notNull(),
  outputTokens: integer("output_tokens").notNull(),
  /** Null when the model's price is unknown. */
  usd: doublePrecision("usd"),
  at: instant("at").notNull().defaultNow(),
});
