import { styleText } from "node:util";
import { clip, stripAnsi } from "../../text/truncate.js";
import { count } from "../../text/words.js";
import { attempt, type Check, type Examine } from "./check.js";

const NAME_WIDTH = 14;
const STATUS_WIDTH = 5;
const MESSAGE_COLUMN = STATUS_WIDTH + 1 + NAME_WIDTH + 1;
const NARROWEST_MESSAGE = 40;
/** How often progress is printed where a line cannot be written over. */
const LOG_EVERY_MS = 30_000;
const CLEAR_LINE = "\r\u001B[K";
const COLOURS = { ok: "green", warn: "yellow", fail: "red", skip: "dim" } as const;

export interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

export interface Report {
  examine: Examine;
  /** Prints the rest, and says whether every check has held. */
  finish(config: string | undefined): boolean;
}

/** Prints each check as it ends, or with `json`, all of them at the end. */
export function openReport(
  output: Output,
  { json, redact, signal }: { json: boolean; redact(text: string): string; signal: AbortSignal },
): Report {
  const checks: Check[] = [];
  const live = !json && output.isTTY === true && process.env.TERM !== "dumb";
  const coloured = live && !process.env.NO_COLOR;

  // Messages quote servers and repositories, which must not drive the terminal.
  const clean = (text: string): string => redact(stripAnsi(text)).replace(/[^\P{Cc}\n\t]/gu, "");

  return {
    async examine(name, look) {
      const start = `${"…".padEnd(STATUS_WIDTH)} ${name}`;
      let loggedAt = performance.now();

      function show(progress: string): void {
        const line = `${start.padEnd(MESSAGE_COLUMN)}${clean(progress).replace(/\s+/g, " ")}`;

        if (live) {
          output.write(`${CLEAR_LINE}${clip(line, (output.columns || 80) - 1)}`);
        } else if (!json && performance.now() - loggedAt >= LOG_EVERY_MS) {
          loggedAt = performance.now();
          output.write(`${clip(line, 300)}\n`);
        }
      }

      if (live) output.write(start);
      const finding = await attempt(() => look(show));
      if (live) output.write(CLEAR_LINE);
      signal.throwIfAborted();

      const check = {
        name,
        status: finding.status,
        message: clean(finding.message).replaceAll("\n", " "),
        ...(finding.output && { output: clean(finding.output) }),
      };
      checks.push(check);
      if (!json) output.write(describe(check, coloured, output.columns));
    },

    finish(config) {
      const ok = !checks.some(({ status }) => status === "fail");

      if (json) output.write(`${JSON.stringify({ ok, checks, config }, null, 2)}\n`);
      else output.write(`\n${summary(checks)}\n${config ? `\n${config}` : ""}`);
      return ok;
    },
  };
}

function describe(
  { name, status, message, output }: Check,
  coloured: boolean,
  columns = 0,
): string {
  const word = (status === "fail" ? "FAIL" : status).padEnd(STATUS_WIDTH);
  const mark = coloured ? styleText(COLOURS[status], word) : word;
  const quoted = output ? `${output.replace(/^/gm, `${" ".repeat(STATUS_WIDTH)} | `)}\n` : "";

  return `${mark} ${name.padEnd(NAME_WIDTH)} ${wrap(message, columns)}\n${quoted}`;
}

/** On a terminal, a long message stays in its column. A word, such as a URL, is never broken. */
function wrap(message: string, columns: number): string {
  const room = columns - MESSAGE_COLUMN;
  if (room < NARROWEST_MESSAGE) return message;

  const rows: string[] = [];
  for (const word of message.split(" ")) {
    const last = rows.at(-1);
    if (last !== undefined && last.length + 1 + word.length < room)
      rows.push(`${rows.pop()} ${word}`);
    else rows.push(word);
  }
  return rows.join(`\n${" ".repeat(MESSAGE_COLUMN)}`);
}

function summary(checks: readonly Check[]): string {
  const total = (wanted: Check["status"]): number =>
    checks.filter(({ status }) => status === wanted).length;

  const failures = total("fail") > 0 ? count(total("fail"), "failure") : "No failures";
  return total("warn") > 0 ? `${failures}, ${count(total("warn"), "warning")}.` : `${failures}.`;
}
