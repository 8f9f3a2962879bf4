import { date, doublePrecision, pgTable } from "drizzle-orm/pg-core";
import { instant, plainText } from "./columns.js";

/** What an installation's runs paid for the model on one day, in UTC. */
export const dailySpending = pgTable("daily_spending", {
  installationId: plainText("installation_id").notNull(),
  day: date("day").notNull(),
  usd: doublePrecision("usd").notNull(),
});

/** How far a recurring chore has got. */
export const bookmarks = pgTable("bookmarks", {
  name: plainText("name").primaryKey(),
  at: instant("at").notNull(),
});
