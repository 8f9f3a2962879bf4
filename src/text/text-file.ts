import { isUtf8 } from "node:buffer";

type Encoding = "utf8" | "latin1";
type Ending = "\n" | "\r\n";

interface Line {
  text: string;
  /** Absent for ASCII, which fits both. */
  encoding: Encoding | undefined;
  /** Absent on a last line without one. */
  ending: Ending | undefined;
}

interface Written {
  bytes: Buffer;
  ending: Ending | undefined;
}

/** A file as a model sees it, with all that is needed to write its bytes back. */
export interface TextFile {
  /** Without a BOM, and with `\n` endings. */
  text: string;
  lines: Line[];
  bom: boolean;
  finalNewline: boolean;
  /** The most common one, which new lines get. */
  ending: Ending;
}

const BOM = Buffer.from("\uFEFF");
const NOT_ASCII = /([\u0080-\uffff]+)/;

export function hasUtf16Mark(bytes: Buffer): boolean {
  return ["fffe", "feff"].includes(bytes.toString("hex", 0, 2));
}

/**
 * Undefined for a binary file. A line that is not UTF-8 is read as Latin-1, which maps every byte
 * to one character and back, so no byte is lost whatever the real encoding is.
 */
export function parseTextFile(bytes: Buffer): TextFile | undefined {
  if (bytes.includes(0) || hasUtf16Mark(bytes)) return undefined;

  const bom = bytes.subarray(0, BOM.length).equals(BOM);
  const raw = bytes.toString("latin1", bom ? BOM.length : 0);
  const lines = (raw.match(/[^\n]*\n|[^\n]+/g) ?? []).map(parseLine);
  const count = (has: (line: Line) => boolean): number => lines.filter(has).length;
  const mostlyCrlf = count((l) => l.ending === "\r\n") > count((l) => l.ending === "\n");

  return {
    text: lines.map((line) => (line.ending ? `${line.text}\n` : line.text)).join(""),
    lines,
    bom,
    finalNewline: raw === "" || raw.endsWith("\n"),
    ending: mostlyCrlf ? "\r\n" : "\n",
  };
}

/** A model's text in the form of `TextFile.text`. */
export function normaliseText(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}

/** A final newline ends the last line; it does not start another. */
export function splitLines(text: string): string[] {
  const lines = text.split("\n");
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** The 1-based line that holds `offset`. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/**
 * The file's bytes with `count` lines from index `from` replaced. Other lines keep their bytes.
 * `unwritable` is new text whose bytes in this file would be a guess.
 */
export function spliceLines(
  file: TextFile,
  from: number,
  count: number,
  texts: string[],
): { bytes: Buffer } | { unwritable: string } {
  const replaced = file.lines.slice(from, from + count);
  const encode = encoderFor(file, replaced);
  const endings = endingsLike(replaced, texts);

  const written: Written[] = [];
  for (const [index, text] of texts.entries()) {
    const bytes = encode(text);
    if (typeof bytes === "string") return { unwritable: bytes };
    written.push({ bytes, ending: endings[index] });
  }

  const kept = ({ text, encoding, ending }: Line): Written => ({
    bytes: Buffer.from(text, encoding),
    ending,
  });
  const lines = [
    ...file.lines.slice(0, from).map(kept),
    ...written,
    ...file.lines.slice(from + count).map(kept),
  ];

  const parts = lines.flatMap(({ bytes, ending = file.ending }, index) =>
    index === lines.length - 1 && !file.finalNewline ? [bytes] : [bytes, Buffer.from(ending)],
  );
  return { bytes: Buffer.concat(file.bom ? [BOM, ...parts] : parts) };
}

function parseLine(raw: string): Line {
  const ending = (["\r\n", "\n"] as const).find((candidate) => raw.endsWith(candidate));
  const text = ending ? raw.slice(0, -ending.length) : raw;
  if (!/[\x80-\xff]/.test(text)) return { text, encoding: undefined, ending };

  const bytes = Buffer.from(text, "latin1");
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  return { text: bytes.toString(encoding), encoding, ending };
}

/** A line that stays keeps its ending. Any other takes the replaced line's. */
function endingsLike(replaced: Line[], texts: string[]): (Ending | undefined)[] {
  const unused = new Map<string, Line[]>();
  for (const line of replaced.toReversed()) {
    const same = unused.get(line.text) ?? [];
    same.push(line);
    unused.set(line.text, same);
  }

  return texts.map((text, index) => {
    const counterpart = replaced[index] ?? replaced.at(-1);
    return (unused.get(text)?.pop() ?? counterpart)?.ending;
  });
}

/**
 * Gives a line's bytes, or the text in it that has none. Where the encoding is unknown, text outside
 * ASCII can only be carried over from the replaced lines, once each, with the bytes that it had.
 */
function encoderFor(file: TextFile, replaced: Line[]): (text: string) => Buffer | string {
  const has = (lines: Line[], wanted: Encoding): boolean =>
    lines.some(({ encoding }) => encoding === wanted);
  const amidUtf8 = has(replaced, "utf8") && !has(replaced, "latin1");
  if (amidUtf8 || !has(file.lines, "latin1")) return (text) => Buffer.from(text);

  const carried = new Map<string, Buffer[]>();
  for (const { text, encoding } of replaced.toReversed()) {
    for (const run of text.split(NOT_ASCII).filter((part) => NOT_ASCII.test(part))) {
      const same = carried.get(run) ?? [];
      same.push(Buffer.from(run, encoding));
      carried.set(run, same);
    }
  }

  return (text) => {
    const parts: Buffer[] = [];
    for (const part of text.split(NOT_ASCII)) {
      const bytes = NOT_ASCII.test(part) ? carried.get(part)?.pop() : Buffer.from(part);
      if (!bytes) return part;
      parts.push(bytes);
    }
    return Buffer.concat(parts);
  };
}
