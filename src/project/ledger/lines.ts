import { StringDecoder } from "node:string_decoder";
import { stripAnsi } from "../../text/truncate.js";

const LONGEST_LINE = 64 * 1024;
/** Reading takes the server's time, so a command that prints without end must not have all of it. */
const MAX_STREAM_BYTES = 512 * 1024 * 1024;
/** A secret may span lines, so the redactor also sees this much of what came before. */
const CONTEXT = 16 * 1024;

export interface LineStream {
  add(chunk: Buffer): void;
  /** False if the stream was too long to be read to its end. */
  end(): boolean;
}

/** Hands on a stream as texts of whole lines, without the last line's end, in bounded memory. */
export function wholeLines(onText: (text: string) => void): LineStream {
  const decoder = new StringDecoder();
  let rest = "";
  let bytes = 0;

  return {
    add(chunk) {
      bytes += chunk.length;
      if (bytes > MAX_STREAM_BYTES) return;

      const text = decoder.write(chunk);
      const end = text.lastIndexOf("\n");
      if (end >= 0) onText(rest + text.slice(0, end));

      if (end >= 0) rest = text.slice(end + 1);
      else if (rest.length < LONGEST_LINE) rest += text;
    },

    end() {
      if (rest) onText(rest);
      rest = "";
      return bytes <= MAX_STREAM_BYTES;
    },
  };
}

/** A command's output, line by line, as plain text and redacted. */
export function outputLines(
  redact: (text: string) => string,
  onLine: (line: string) => void,
): LineStream {
  let before: string[] = [];

  return wholeLines((raw) => {
    const fresh = stripAnsi(raw).split("\n");
    const all = before.concat(fresh);

    for (const line of redact(all.join("\n")).split("\n").slice(-fresh.length)) onLine(line);
    before = lastLines(all);
  });
}

function lastLines(lines: readonly string[]): string[] {
  let room = CONTEXT;
  const start = lines.findLastIndex((line) => {
    room -= line.length + 1;
    return room < 0;
  });
  return lines.slice(start + 1);
}
