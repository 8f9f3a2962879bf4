import type { ModelSettings } from "../config/model.js";
import type { ModelRequest, ToolCall } from "../core/model.js";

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
  usage: unknown;
  /** The provider's form of the reply, with `calls` in place of the raw ones, in order. */
  toWire(calls: readonly ToolCall[]): unknown;
}

/** One of the two APIs. */
export interface Protocol {
  path: string;
  encode(request: ModelRequest, settings: ModelSettings): object;
  /** Reads a stream's events, or a plain JSON answer as the only event. */
  decode(events: readonly unknown[]): Draft | Fault;
}
