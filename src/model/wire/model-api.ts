import type { ModelSettings } from "../../config/model.js";
import type { ModelRequest, ToolCall } from "../../domain/model.js";

/** All that differs between the APIs. Deadlines, retries, prices and checks of calls do not. */
export interface ModelApi {
  /** Authenticates and sends. A failure is a fault, never an exception, and is not retried. */
  connect(settings: ModelSettings): Transport;
  encode(request: ModelRequest, settings: ModelSettings): object;
  /** Reads a stream's events, or a plain JSON answer as the only event. */
  decode(events: readonly unknown[]): Draft | Fault;
  /** Reads a draft's `usage`. */
  readUsage(reported: unknown): ReportedUsage;
  /** Reads the body of an `error` fault. */
  readError(body: unknown, status: number | undefined): ProviderError;
  advice: Advice;
}

export type Transport = (body: object, signal: AbortSignal) => Promise<Exchange>;

/** What arrived, and what ended it if it did not end well. */
export interface Exchange {
  events: unknown[];
  fault?: Fault;
}

/** What the provider did not report is left out. */
export interface ReportedUsage {
  /** Includes what was read from the cache, and what was written to it. */
  inputTokens?: number;
  outputTokens?: number;
  cachedTokens?: number;
  cacheWriteTokens?: number;
  costUsd?: number;
}

export interface ProviderError {
  cause: "quota" | "auth" | "overflow" | "transient" | "rejected";
  /** The provider's own words. They may be long, and may quote the key. */
  message: string;
}

/** Sentences that tell the operator which of this API's settings to check. */
export interface Advice {
  connection: string;
  unreadable: string;
  auth: string;
  rejected(message: string, status: number | undefined): string;
}

/** Why one request brought no reply, before it is put into words. */
export type Fault =
  /** The provider's own error. One that comes inside a 200 has no status. */
  | { kind: "error"; body: unknown; status?: number; headers?: Headers }
  | { kind: "connection"; code?: string }
  | { kind: "timeout" }
  | { kind: "unfinished" }
  | { kind: "filtered" }
  | { kind: "unreadable" };

/** A call as it arrived. Any part of it may be empty or broken. */
export interface RawCall {
  id: string;
  name: string;
  arguments: string;
}

/** A finished reply, with its calls not yet checked. */
export interface Draft {
  kind: "draft";
  text: string;
  calls: RawCall[];
  cutOff: boolean;
  /** The provider says that it could not make sense of a call. */
  lostCall?: boolean;
  usage: unknown;
  /** The provider's form of the reply, with `calls` in place of the raw ones, in order. */
  toWire(calls: readonly ToolCall[]): unknown;
}
