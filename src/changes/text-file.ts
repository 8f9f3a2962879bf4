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

/** A file as a model sees it, with all that is needed to write its bytes back. */
export interface TextFile {
  /** Without a BOM, and with `\n` endings. */
  text: string;
  lines: Line[];
  bom: boolean;
  finalNewline: boolean;
  /** The most common ones, which new lines get. */
  ending: Ending;
  encoding: Encoding;
}

const BOM = Buffer.from("\uFEFF");

/**
 * Undefined for a binary file. A line that is not UTF-8 is read as Latin-1, which maps every byte
 * to one character and back, so no byte is lost whatever the real encoding is.
 */
export function parseTextFile(bytes: Buffer): TextFile | undefined {
  if (bytes.includes(0)) return undefined;

  const bom = bytes.subarray(0, BOM.length).equals(BOM);
  const raw = bytes.toString("latin1", bom ? BOM.length : 0);
  const lines = (raw.match(/[^\n]*\n|[^\n]+/g) ?? []).map(parseLine);
  const count = (has: (line: Line) => boolean): number => lines.filter(has).length;
  const mostlyCrlf = count((l) => l.ending === "\r\n") > count((l) => l.ending === "\n");
  const mostlyLatin1 = count((l) => l.encoding === "latin1") > count((l) => l.encoding === "utf8");

  return {
    text: lines.map((line) => (line.ending ? `${line.text}\n` : line.text)).join(""),
    lines,
    bom,
    finalNewline: raw === "" || raw.endsWith("\n"),
    ending: mostlyCrlf ? "\r\n" : "\n",
    encoding: mostlyLatin1 ? "latin1" : "utf8",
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

/** The file's bytes with `count` lines from index `from` replaced. Other lines keep their bytes. */
export function spliceLines(file: TextFile, from: number, count: number, texts: string[]): Buffer {
  const replaced = file.lines.slice(from, from + count);
  const lines = [
    ...file.lines.slice(0, from),
    ...styleLike(replaced, texts),
    ...file.lines.slice(from + count),
  ];

  const encoded = lines.map((line, index) => {
    const open = index === lines.length - 1 && !file.finalNewline;
    const ending = open ? "" : (line.ending ?? file.ending);
    return encode(line.text + ending, line.encoding ?? file.encoding);
  });
  return Buffer.concat(file.bom ? [BOM, ...encoded] : encoded);
}

function parseLine(raw: string): Line {
  const ending = (["\r\n", "\n"] as const).find((candidate) => raw.endsWith(candidate));
  const text = ending ? raw.slice(0, -ending.length) : raw;
  if (!/[\x80-\xff]/.test(text)) return { text, encoding: undefined, ending };

  const bytes = Buffer.from(text, "latin1");
  const encoding = isUtf8(bytes) ? "utf8" : "latin1";
  return { text: bytes.toString(encoding), encoding, ending };
}

/** A line that stays keeps its ending and encoding. Any other takes the replaced line's. */
function styleLike(replaced: Line[], texts: string[]): Line[] {
  const unused = new Map<string, Line[]>();
  for (const line of replaced.toReversed()) {
    const same = unused.get(line.text) ?? [];
    same.push(line);
    unused.set(line.text, same);
  }

  return texts.map((text, index) => {
    const counterpart = replaced[index] ?? replaced.at(-1);
    const model = unused.get(text)?.pop() ?? counterpart;
    return { text, encoding: model?.encoding, ending: model?.ending };
  });
}

/** Characters that Latin-1 lacks are written as UTF-8 rather than dropped. */
function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === "utf8") return Buffer.from(text);

  const widened = text.replace(/[\u0100-\uffff]+/g, (run) => Buffer.from(run).toString("latin1"));
  return Buffer.from(widened, "latin1");
}
