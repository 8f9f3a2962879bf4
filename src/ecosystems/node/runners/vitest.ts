import type { Blocks, Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

/** A project's name comes first: between bars, or between spaces when it was in colour. */
const ROW =
  /^ (✓|×|↓|FAIL ) (?:\|[^|]+\| | \S+(?: \(\w+\))? {2})?(\S+\.[cm]?[jt]sx?)( > .+| \[ .+ \])$/;
const TRAILER =
  / (?:\d+ms|\d+ MB heap used|\((?:retry|repeat) x\d+\))(?= |$)(?: \d+ MB heap used| \((?:retry|repeat) x\d+\))*$/;

export function vitestParser(tally: Tally, blocks: Blocks): Parser {
  /** Tests that fail in the same way are listed together, above one error. */
  let waiting: { path: string; id?: string }[] = [];

  function explain(lines: string[]): void {
    if (lines.length === 0) return;

    for (const { path, id } of waiting) {
      if (id) tally.failed(id, { path, lines });
      else tally.unloadable(path, { path, lines });
    }
    waiting = [];
  }

  function readRow([, mark, path = "", rest = ""]: RegExpExecArray): void {
    tally.ran("vitest");

    if (mark !== "FAIL ") {
      const status = mark === "✓" ? "passed" : mark === "×" ? "failed" : "skipped";
      tally.row({ id: path + rest.replace(TRAILER, ""), status, path });
      return;
    }

    const id = rest.startsWith(" > ") ? path + rest : undefined;
    if (id) tally.test({ id, status: "failed", path });

    blocks.open(explain);
    if (waiting.length < 100) waiting.push({ path, id });
  }

  return {
    read(line) {
      const row = ROW.exec(line);

      if (row) {
        readRow(row);
      } else if (line.startsWith("⎯")) {
        blocks.close();
        if (/ (?:Unhandled Rejection|Uncaught Exception|Startup Error) /.test(line)) {
          blocks.open((lines) => tally.problem({ lines }));
        }
      } else if (/^ {6}Tests {2}(?:\d|no tests)/.test(line)) {
        blocks.close();
        tally.ran("vitest");
        tally.summary(line);
      } else if (/^ RUN {2}v\d+\.\d+\S* \//.test(line)) {
        tally.ran("vitest");
        tally.started();
      } else {
        return false;
      }
      return true;
    },
  };
}
