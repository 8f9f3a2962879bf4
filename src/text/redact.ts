import { findSecrets } from "./secrets.js";

export const REDACTED = "[redacted]";

/** Shorter values are ignored, so that a key like "test" does not shred ordinary text. */
const MIN_LENGTH = 8;
/** Added values are tokens that expire within the hour, so the oldest can be forgotten. */
const MAX_ADDED = 256;

export interface Redactor {
  /** For a token minted after start-up. The values given at creation are never forgotten. */
  add(secret: string): void;
  /** Hides the known values and anything shaped like a credential. Keeps the number of lines. */
  redact(text: string): string;
}

interface Span {
  index: number;
  length: number;
}

export function createRedactor(secrets: readonly string[]): Redactor {
  const permanent = secrets.flatMap(formsOf);
  const added = new Map<string, string[]>();

  return {
    add(secret: string): void {
      added.delete(secret);
      added.set(secret, formsOf(secret));

      const [oldest] = added.keys();
      if (added.size > MAX_ADDED && oldest !== undefined) added.delete(oldest);
    },

    redact(text: string): string {
      const forms = [permanent, ...added.values()].flat();
      const known = forms.flatMap((form) => occurrences(text, form));
      return hide(text, [...known, ...findSecrets(text)]);
    },
  };
}

/** Each string is redacted by itself: a secret's end may not be found, and take syntax with it. */
export function redactedJson(value: object, redact: Redactor["redact"]): string {
  return JSON.stringify(value, (_, it) => (typeof it === "string" ? redact(it) : it), 2);
}

/** The spellings in which a value turns up in logs, headers and files. */
function formsOf(secret: string): string[] {
  const value = secret.trim();
  if (value.length < MIN_LENGTH) return [];

  // A PEM's header and footer are no secret, and appear in ordinary source code.
  const lines = value
    .split(/\n|\\n/)
    .map((line) => line.trim())
    .filter((line) => !line.startsWith("-----"));

  const forms = new Set([
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(Buffer.from(value).toString()),
    Buffer.from(value).toString("base64"),
    Buffer.from(`x-access-token:${value}`).toString("base64"),
    ...[0, 1, 2].map((skipped) => base64Core(value, skipped)),
    ...lines,
  ]);
  return [...forms].filter((form) => form.length >= MIN_LENGTH);
}

/** What a value looks like inside longer base64 text, for one of its three possible alignments. */
function base64Core(value: string, skipped: number): string {
  const bytes = Buffer.from(value).subarray(skipped);
  return bytes.subarray(0, bytes.length - (bytes.length % 3)).toString("base64");
}

function occurrences(text: string, form: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(form); at !== -1; at = text.indexOf(form, at + form.length)) {
    spans.push({ index: at, length: form.length });
  }
  return spans;
}

/** Overlapping spans are joined first: replacing them one by one would leave pieces showing. */
function hide(text: string, spans: Span[]): string {
  const joined: { start: number; end: number }[] = [];
  for (const { index, length } of spans.sort((a, b) => a.index - b.index)) {
    const last = joined.at(-1);
    if (last && index < last.end) last.end = Math.max(last.end, index + length);
    else joined.push({ start: index, end: index + length });
  }

  let result = "";
  let position = 0;
  for (const { start, end } of joined) {
    result += text.slice(position, start) + text.slice(start, end).replace(/[^\r\n]+/g, REDACTED);
    position = end;
  }
  return result + text.slice(position);
}
