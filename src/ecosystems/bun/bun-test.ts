import { type Blocks, type Parser, testId } from "../shared/output/parser.js";
import type { Tally } from "../shared/output/tally.js";

const START = /^bun test v\d/;
const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/;
const ROW = /^(?:\((pass|fail|skip|todo)\)) (.*?)(?: \[[\d.]+m?s\])?$/;
/** After this, tests are listed for a second time. */
const RECAP = /^\d+ tests? (?:skipped|todo|failed):$/;
const COUNT = /^ *(\d+) (pass|fail|skip|todo)$/;
const END = /^Ran \d+ tests? across \d+ files?/;
const UNHANDLED = "# Unhandled error between tests";
const RULE = /^-{20,}$/;
const THROWN = /^(?:error|\w*Error): /;

const STATUSES: Readonly<Record<string, "passed" | "failed">> = { pass: "passed", fail: "failed" };

export function bunTestParser(tally: Tally, blocks: Blocks): Parser {
  let state: "outside" | "running" | "recap" = "outside";
  let path: string | undefined;
  /** What was printed since the last test. Bun explains a failure before it names it. */
  let lines: string[] = [];
  /** The rules still to come around an error outside any test. */
  let rules = 0;

  function problem(): { lines: string[]; message?: string; path?: string } {
    return { lines, path, message: lines.find((it) => THROWN.test(it))?.replace(/^error: /, "") };
  }

  function readRow([, word = "", name]: RegExpExecArray): void {
    const [id, status] = [testId(path, name), STATUSES[word] ?? "skipped"] as const;
    tally.row({ id, status, path });
    if (status === "failed") tally.failed(id, { ...problem(), otherwise: "assertion" });
  }

  function readRunning(line: string): void {
    const [file, row] = [FILE.exec(line)?.[1], ROW.exec(line)];

    if (row) readRow(row);
    else if (file && !line.includes(": ") && !line.includes(" | ")) path = file;
    else if (line === UNHANDLED) rules = 2;
    else if (rules > 0 && RULE.test(line)) {
      if (--rules === 0) tally.unloadable(path ?? "bun test", problem());
    } else {
      blocks.addBounded(lines, line);
      return;
    }
    lines = [];
  }

  return {
    read(line) {
      if (START.test(line)) {
        tally.ran("bun");
        tally.started();
        [state, path, lines] = ["running", undefined, []];
        return true;
      }
      if (state === "outside") return false;

      // A run that bails out ends without counts, and so stays unfinished.
      const [, amount, word = ""] = COUNT.exec(line) ?? [];
      if (amount) tally.count(STATUSES[word] ?? "skipped", Number(amount));
      else if (END.test(line)) state = "outside";
      else if (RECAP.test(line)) state = "recap";
      else if (state === "running") readRunning(line);
      return true;
    },
  };
}
