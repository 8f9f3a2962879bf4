import type { Progress } from "../../eval/examine.js";
import { clip, stripAnsi } from "../../text/truncate.js";

const BAR_WIDTH = 20;
const CLEAR_LINE = "\r\x1b[K";

type Stream = Pick<NodeJS.WriteStream, "isTTY" | "columns" | "write">;

/** A bar below the settled lines on a terminal. Elsewhere, plain lines. */
export function evalProgress(
  stream: Stream,
  redact: (text: string) => string,
): Progress & { close(): void } {
  let [done, wanted, status] = [0, 0, ""];

  function draw(): void {
    const filled = Math.floor((BAR_WIDTH * done) / Math.max(wanted, 1));
    const bar = `[${"#".repeat(filled).padEnd(BAR_WIDTH, "-")}] ${done}/${wanted} ${status}`;

    if (stream.isTTY) stream.write(CLEAR_LINE + clip(bar, (stream.columns || 80) - 1));
  }

  function close(): void {
    if (stream.isTTY) stream.write(CLEAR_LINE);
  }

  return {
    close,

    advance(...counts) {
      [done, wanted] = counts;
      status = "reading the history";
      draw();
    },

    status(text) {
      status = text;
      if (stream.isTTY) draw();
      else stream.write(`[${done}/${wanted}] ${text}\n`);
    },

    line(text) {
      close();
      stream.write(`${redact(stripAnsi(text))}\n`);
      draw();
    },
  };
}
