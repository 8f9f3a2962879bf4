import { z } from "zod";
import { modelReplySchema } from "./model.js";

export const EVENT_VERSION = 1;

export const inboxMessageSchema = z.object({
  id: z.number(),
  kind: z.enum(["instruction", "approve", "reject", "answer"]),
  author: z.string(),
  text: z.string(),
});
export type InboxMessage = z.infer<typeof inboxMessageSchema>;

const bodySchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("user_message"), text: z.string() }),
  z.object({ type: z.literal("model_replied"), reply: modelReplySchema, durationMs: z.number() }),
]);
export type RunEventBody = z.infer<typeof bodySchema>;

const envelopeSchema = z.object({
  version: z.literal(EVENT_VERSION),
  /** The position in the run's log, from 1. */
  seq: z.number(),
  /** ISO 8601. */
  at: z.string(),
  /** Which start of the run wrote it: 1, then one more after each crash or wait. */
  attempt: z.number(),
  agent: z.string(),
});

export const runEventSchema = z.intersection(envelopeSchema, bodySchema);
export type RunEvent = z.infer<typeof runEventSchema>;

/** Puts a body in its envelope. Every implementation of the log uses this. */
export function stampEvent(body: RunEventBody, seq: number, attempt: number): RunEvent {
  const at = new Date().toISOString();
  return { version: EVENT_VERSION, seq, at, attempt, agent: "main", ...body };
}
