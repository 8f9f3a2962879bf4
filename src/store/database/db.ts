import { DrizzleQueryError, type SQLWrapper } from "drizzle-orm";
import type { PgDatabase, PgQueryResultHKT } from "drizzle-orm/pg-core";
import type { ConstructorOptions } from "pg-boss";

interface QueryResultKind extends PgQueryResultHKT {
  type: { rows: unknown[] };
}

/** The database or an open transaction, on PostgreSQL or PGlite alike. */
export type Db = PgDatabase<QueryResultKind>;

/** A statement that runs when it is awaited, or that can become a part of another. */
export type Write = SQLWrapper & PromiseLike<unknown>;

export interface Database {
  db: Db;
  /**
   * Inside `work`, use only `tx`. PGlite has one connection, so a query on `db` would wait for
   * ever for the transaction that is waiting for it.
   */
  transaction<T>(work: (tx: Db) => Promise<T>): Promise<T>;
  /** Whether a delivery can be stored now. Never throws. */
  canAccept(): Promise<boolean>;
  close(): Promise<void>;
}

/** All that differs between the two databases. */
export interface Backend extends Database {
  /** No other process can have this database open. */
  exclusive: boolean;
  queueConnection: ConstructorOptions;
}

/** Drizzle's wrapper hides the reason for a failure and quotes every parameter, however large. */
export function driverError(error: unknown): unknown {
  return error instanceof DrizzleQueryError ? (error.cause ?? error) : error;
}
