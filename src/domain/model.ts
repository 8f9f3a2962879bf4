import { z } from "zod";

/** The values of FORGE_MODEL_API. Replies are stored with them, so none may be renamed. */
export const MODEL_API_NAMES = ["responses", "chat", "messages"] as const;
export type ModelApiName = (typeof MODEL_API_NAMES)[number];

export const toolCallSchema = z.object({
  /** Never empty, and unique in the conversation. */
  id: z.string(),
  name: z.string(),
  /** Valid JSON text: `{}` stands in for arguments that could not be parsed. */
  arguments: z.string(),
  /** Set when the call must not run (broken or cut-off arguments). Written for the model. */
  problem: z.string().optional(),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

export const usageSchema = z.object({
  /** Includes the cached tokens. */
  inputTokens: z.number(),
  /** Includes reasoning. */
  outputTokens: z.number(),
  cachedTokens: z.number(),
  /** The provider reported nothing, so these are guessed from the text's length. */
  estimated: z.boolean().optional(),
});
export type Usage = z.infer<typeof usageSchema>;

export const modelReplySchema = z.object({
  text: z.string(),
  calls: z.array(toolCallSchema),
  /** The reply hit the output limit. */
  cutOff: z.boolean(),
  /** Set when the model meant to call a tool and no call came of it: what it wrote, if anything. */
  garbled: z.string().optional(),
  /** The request's images were not sent, since the model takes none. */
  withoutImages: z.boolean().optional(),
  usage: usageSchema,
  /** Absent when the model's price is unknown. */
  costUsd: z.number().optional(),
  /** The provider's own form of the reply, sent back as it is: reasoning depends on that. */
  wire: z.object({ api: z.enum(MODEL_API_NAMES), payload: z.unknown() }).optional(),
});
export type ModelReply = z.infer<typeof modelReplySchema>;

/** The formats that every API takes. */
export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;

export interface Image {
  mediaType: (typeof IMAGE_TYPES)[number];
  bytes: Buffer;
}

export type Message =
  /** A model that takes no images gets a note in their place. */
  | { role: "user"; text: string; images?: readonly Image[] }
  | { role: "assistant"; reply: ModelReply }
  | { role: "tool"; callId: string; text: string; failed?: boolean };

export const toolSpecSchema = z.object({
  name: z.string(),
  description: z.string(),
  /** JSON Schema. */
  parameters: z.record(z.string(), z.unknown()),
});
export type ToolSpec = z.infer<typeof toolSpecSchema>;

export interface ModelRequest {
  system: string;
  messages: readonly Message[];
  tools: readonly ToolSpec[];
  /** The same for every request of a run, so that the provider routes them to one cache. */
  cacheKey: string;
  signal: AbortSignal;
  onRetry?: (retry: { reason: string; waitMs: number }) => void | Promise<void>;
}

/** What is left after retries. `message` is one line for a person, and says what to do. */
export interface ModelFailure {
  kind: "overflow" | "quota" | "auth" | "rejected" | "filtered" | "unavailable" | "aborted";
  message: string;
}

export type ModelResult = { ok: true; reply: ModelReply } | { ok: false; failure: ModelFailure };

export interface Model {
  readonly name: string;
  readonly contextTokens: number;
  complete(request: ModelRequest): Promise<ModelResult>;
}
