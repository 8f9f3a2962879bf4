/** Errors and summaries come last in most output, so the end gets the larger share. */
const HEAD_SHARE = 1 / 3;

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these patterns exist to remove them
const CURSOR_TO_LINE_START = /\x1b\[[01]?G/g;
const COLOUR_OR_CURSOR = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]/g;
const TITLE_OR_LINK = /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const SHORT_ESCAPE = /\x1b[ -/]*[0-~]/g;
const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above

/** At most `max` UTF-16 units, ending in "…" when something was cut. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  return max < 1 ? "" : `${firstUnits(text, max - 1)}…`;
}

/** At most `max` UTF-16 units: the start, a line that says how much is missing, and the end. */
export function keepEnds(text: string, max: number): string {
  if (text.length <= max) return text;

  const room = max - gapLine(text.length).length - "\n\n".length;
  if (room <= 0) return clip(text, max);

  const head = dropPartialLastLine(firstUnits(text, Math.floor(room * HEAD_SHARE)));
  const tail = dropPartialFirstLine(lastUnits(text, room - head.length));
  const gap = gapLine(text.length - head.length - tail.length);
  return `${head}${head === "" || head.endsWith("\n") ? "" : "\n"}${gap}\n${tail}`;
}

/** Terminal output as plain text. Of a line that was redrawn, only the last state is kept. */
export function stripAnsi(text: string): string {
  return text
    .replace(CURSOR_TO_LINE_START, "\r")
    .replace(TITLE_OR_LINK, "")
    .replace(COLOUR_OR_CURSOR, "")
    .replace(SHORT_ESCAPE, "")
    .replace(CONTROL, "")
    .split("\n")
    .map((line) => line.split("\r").findLast((state) => state !== "") ?? "")
    .join("\n");
}

/** A copy. V8 keeps a whole text alive for as long as any slice of it lives. */
export function detached(slice: string): string {
  return Buffer.from(slice).toString();
}

function gapLine(missing: number): string {
  return `[… ${missing} characters omitted …]`;
}

// A line boundary is used only when reaching it costs less than half of the piece.
function dropPartialLastLine(piece: string): string {
  const end = piece.lastIndexOf("\n") + 1;
  return end > piece.length / 2 ? piece.slice(0, end) : piece;
}

function dropPartialFirstLine(piece: string): string {
  const start = piece.indexOf("\n") + 1;
  return start < piece.length / 2 ? piece.slice(start) : piece;
}

function firstUnits(text: string, count: number): string {
  return text.slice(0, splitsPair(text, count) ? count - 1 : count);
}

function lastUnits(text: string, count: number): string {
  const start = text.length - count;
  return text.slice(splitsPair(text, start) ? start + 1 : start);
}

function splitsPair(text: string, index: number): boolean {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff;
}
