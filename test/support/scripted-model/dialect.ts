export interface SeenMessage {
  role: "user" | "assistant" | "tool";
  text: string;
}

/** A request as all APIs have it in common. */
export interface Conversation {
  system: string;
  tools: string[];
  messages: (SeenMessage & { calls?: { id: string; arguments: string }[]; callId?: string })[];
}

export interface Answer {
  /** Unique among this server's answers. */
  id: number;
  model: string;
  text: string;
  calls: { id: string; name: string; arguments: string }[];
  cutOff: boolean;
  inputTokens: number;
  outputTokens: number;
}

/** How one API spells requests and answers. */
export interface Dialect<Body> {
  read(body: Body): Conversation;
  whole(answer: Answer): object;
  events(answer: Answer, body: Body): unknown[];
}

export type Content = string | { text?: string }[] | null | undefined;

export function textOf(content: Content): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");
}

/** Streamed text comes in two pieces, so that a client has to join them. */
export function halves(text: string): string[] {
  const middle = Math.ceil(text.length / 2);
  return [text.slice(0, middle), text.slice(middle)].filter(Boolean);
}
