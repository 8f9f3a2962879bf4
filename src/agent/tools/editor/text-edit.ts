import {
  hasUtf16Mark,
  lineAt,
  normaliseText,
  parseTextFile,
  spliceLines,
  splitLines,
  type TextFile,
} from "../../../text/text-file.js";
import { clip } from "../../../text/truncate.js";
import { fitLines } from "./reindent.js";
import { searchText } from "./text-match.js";
import { explainAmbiguity, explainMiss } from "./text-miss.js";

type FailureKind =
  "no_match" | "ambiguous" | "no_change" | "bad_range" | "binary" | "encoding" | "empty";

type Failure = { ok: false; kind: FailureKind; message: string };

export type EditResult =
  /** The lines are those of the new text. After a deletion, `endLine` is `startLine - 1`. */
  { ok: true; bytes: Buffer; startLine: number; endLine: number; note?: string } | Failure;

/** `count` lines from index `from` give way to `lines`. */
interface Splice {
  from: number;
  count: number;
  lines: string[];
}

/** Places times bytes: each replacement reads the whole file again. */
const MOST_WORK = 50_000_000;

const BINARY = "This file is binary or UTF-16, so it cannot be edited as text.";
const USE_A_COMMAND = "To change it, use a command that keeps its encoding, such as iconv.";
const UNCHANGED = "The edit would change nothing: the file already has this text there.";

/** Replaces the one place that matches `oldText`. */
export function replaceText(bytes: Buffer, oldText: string, newText: string): EditResult {
  const file = parseTextFile(bytes);
  if (!file) return notText(bytes);

  const [before, after] = [normaliseText(oldText), normaliseText(newText)];
  if (before === "") {
    return failure("empty", "old_text is empty. Quote the text to replace, or use write_file.");
  }
  if (before === after) return failure("no_change", "old_text and new_text are the same.");

  const { matches, ignored } = searchText(file.text, before);
  const [match] = matches;
  if (!match) return failure("no_match", explainMiss(file.text, before, after));
  if (matches.length > 1) return failure("ambiguous", explainAmbiguity(matches));

  if (match.unit === "lines") {
    return apply(bytes, file, lineSplice(file, match.line - 1, before, after), ignored);
  }

  // The final newline is kept as it is, unless changing it is the whole edit.
  const end = match.offset + before.length;
  const edited = file.text.slice(0, match.offset) + after + file.text.slice(end);
  const toggled = file.finalNewline ? file.text.slice(0, -1) : `${file.text}\n`;
  const finalNewline = edited === toggled ? edited.endsWith("\n") : file.finalNewline;
  const splice = characterSplice(file.text, match.offset, end, after);
  return apply(bytes, { ...file, finalNewline }, splice, ignored);
}

/** Replaces every exact match. With fewer than two, it is as tolerant as `replaceText`. */
export function replaceEvery(bytes: Buffer, oldText: string, newText: string): EditResult {
  const [before, after] = [normaliseText(oldText), normaliseText(newText)];
  const file = parseTextFile(bytes);
  const pieces = file && before !== "" && before !== after ? file.text.split(before) : [];
  if (!file || pieces.length <= 2) return replaceText(bytes, oldText, newText);

  if (pieces.length * bytes.length > MOST_WORK) {
    return failure(
      "ambiguous",
      `old_text matches ${pieces.length - 1} places, too many for a file of this size. Use a command, such as sed.`,
    );
  }

  // From the last to the first, so that offsets hold and the lines between keep their bytes.
  let edited = bytes;
  let start = file.text.length;
  let startLine = 1;

  for (const piece of pieces.slice(1).reverse()) {
    const current = parseTextFile(edited);
    if (!current) return notText(edited);

    start -= piece.length + before.length;
    const splice = characterSplice(current.text, start, start + before.length, after);
    const step = apply(edited, current, splice);
    if (!step.ok && step.kind !== "no_change") return step;

    if (step.ok) ({ bytes: edited, startLine } = step);
  }

  const note = `Replaced ${pieces.length - 1} places. The first:`;
  const endLine = startLine + splitLines(after).length - 1;
  return { ok: true, bytes: edited, startLine, endLine, note };
}

/** Lines are 1-based and inclusive. Empty text deletes; `endLine = startLine - 1` inserts. */
export function replaceLines(
  bytes: Buffer,
  startLine: number,
  endLine: number,
  newText: string,
): EditResult {
  const file = parseTextFile(bytes);
  if (!file) return notText(bytes);

  const total = file.lines.length;
  const whole = Number.isInteger(startLine) && Number.isInteger(endLine);
  if (!whole || startLine < 1 || endLine < startLine - 1 || endLine > total) {
    return failure(
      "bad_range",
      `Lines ${startLine} to ${endLine} are not a range of this ${total}-line file. ` +
        "To insert before a line, set end_line to start_line - 1.",
    );
  }

  const lines = splitLines(normaliseText(newText));
  return apply(bytes, file, { from: startLine - 1, count: endLine - startLine + 1, lines });
}

/** The bytes for a whole new `content`, with the BOM, line endings and encoding of `existing`. */
export function rewriteText(
  existing: Buffer | undefined,
  content: string,
): { ok: true; bytes: Buffer } | Failure {
  if (!existing?.length) return { ok: true, bytes: Buffer.from(content) };

  const file = parseTextFile(existing);
  if (!file) return notText(existing);

  const text = normaliseText(content);
  const lines = splitLines(text);
  const hasEndings = file.text.includes("\n");
  const ending = !hasEndings && content.includes("\r\n") ? "\r\n" : file.ending;

  // Lines that stay at either end are left alone, which matters where endings are mixed.
  const shorter = Math.min(lines.length, file.lines.length);
  let head = 0;
  while (head < shorter && lines[head] === file.lines[head]?.text) head++;
  let tail = 0;
  while (head + tail < shorter && lines.at(-1 - tail) === file.lines.at(-1 - tail)?.text) tail++;

  const result = spliceLines(
    { ...file, ending, finalNewline: text.endsWith("\n") },
    head,
    file.lines.length - head - tail,
    lines.slice(head, lines.length - tail),
  );
  return "bytes" in result ? { ok: true, ...result } : unwritable(result.unwritable);
}

/** Widens a replacement of characters to the whole lines that it touches. */
function characterSplice(text: string, start: number, end: number, after: string): Splice {
  const lineStart = text.slice(0, start).lastIndexOf("\n") + 1;
  const opening = text.slice(lineStart, start) + after;

  const endsOnBoundary = text[end - 1] === "\n" && (opening === "" || opening.endsWith("\n"));
  const newline = text.indexOf("\n", end);
  const restOfLine = text.slice(end, newline === -1 ? undefined : newline + 1);
  const closing = endsOnBoundary ? "" : restOfLine;

  return {
    from: lineAt(text, start) - 1,
    count: splitLines(text.slice(lineStart, end) + closing).length,
    lines: splitLines(opening + closing),
  };
}

function lineSplice(file: TextFile, from: number, before: string, after: string): Splice {
  const oldLines = splitLines(before);
  const realLines = file.lines.slice(from, from + oldLines.length).map((line) => line.text);
  return { from, count: oldLines.length, lines: fitLines(splitLines(after), oldLines, realLines) };
}

function apply(original: Buffer, file: TextFile, splice: Splice, ignored?: string): EditResult {
  const { from, count, lines } = splice;
  const result = spliceLines(file, from, count, lines);
  if ("unwritable" in result) return unwritable(result.unwritable);

  const { bytes } = result;
  if (bytes.equals(original)) return failure("no_change", UNCHANGED);

  const note = ignored && {
    note: `old_text matched only after ignoring ${ignored}. Check the result.`,
  };
  return { ok: true, bytes, startLine: from + 1, endLine: from + lines.length, ...note };
}

function notText(bytes: Buffer): Failure {
  const cause = hasUtf16Mark(bytes)
    ? "This file is UTF-16, and the edit tools would change its encoding."
    : BINARY;
  return failure("binary", `${cause} Nothing was written. ${USE_A_COMMAND}`);
}

function unwritable(text: string): Failure {
  return failure(
    "encoding",
    `This file is not UTF-8, and Forge does not guess its encoding, so it cannot write ` +
      `"${clip(text, 40)}". Nothing was written. Keep new text to ASCII, with an escape if the ` +
      "language has one, or use a command that knows the encoding, such as iconv.",
  );
}

function failure(kind: FailureKind, message: string): Failure {
  return { ok: false, kind, message };
}
