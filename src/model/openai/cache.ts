import { createHash } from "node:crypto";
import type { ModelSettings } from "../../config/model.js";

const MAX_CACHE_KEY_LENGTH = 64;

/** Only OpenAI is sent the key: other servers may refuse a field that they do not know. */
export function promptCacheKey(key: string, { provider }: ModelSettings): string | undefined {
  if (provider !== "openai") return undefined;

  return key.length > MAX_CACHE_KEY_LENGTH ? createHash("sha256").update(key).digest("hex") : key;
}

/**
 * OpenRouter caches Claude only up to a marker. One stays on the system prompt, and one moves
 * forward with the newest message, tool results included.
 */
export function withCacheMarkers(
  messages: Record<string, unknown>[],
  { provider, name }: ModelSettings,
): Record<string, unknown>[] {
  if (provider !== "openrouter" || !/claude/i.test(name)) return messages;

  // An empty text cannot carry a marker, and the model's own messages go back untouched.
  const newest = messages.findLast(({ role, content }) => role !== "assistant" && content);

  return messages.map((message) => {
    if (message !== newest && message.role !== "system") return message;

    const { content } = message;
    const parts: object[] = Array.isArray(content) ? content : [{ type: "text", text: content }];
    const marked = { ...parts.at(-1), cache_control: { type: "ephemeral" } };
    return { ...message, content: [...parts.slice(0, -1), marked] };
  });
}
