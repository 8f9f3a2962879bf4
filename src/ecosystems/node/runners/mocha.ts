import { MAX_ENTRIES } from "../../../domain/ledger.js";
import type { TestResult } from "../../../domain/test-output.js";
import { type Blocks, createOutline, type Parser, testId } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const ROW = /^((?: {2}){1,12})(?:([✔✓-]|\d+\)) )?(\S.*)$/;
const SUMMARY = /^ {2}(\d+) (passing(?= \(\d+\w+\)$)|pending$|failing$)/;

export function mochaParser(tally: Tally, blocks: Blocks): Parser {
  const suites = createOutline();
  /** Many tools print ticks, so these count only once mocha's summary follows. */
  let listed: TestResult[] = [];
  let afterSummary = false;
  let failuresLeft = 0;
  let lastFailureOpen = false;

  function readSummary([line, amount, word]: RegExpExecArray): void {
    if (word === "passing") {
      blocks.close();
      tally.ran("mocha");
      for (const test of listed) tally.row(test);
      listed = [];
    }

    afterSummary = true;
    failuresLeft = word === "failing" ? Number(amount) : 0;
    tally.summary(line);
  }

  /** The titles run down to the first line that ends in a colon. */
  function explain(first: string, lines: string[]): void {
    const all = [first, ...lines];
    const end = all.findIndex((line) => line.endsWith(":")) + 1 || 1;
    const id = testId(...all.slice(0, end).map((line) => line.trim())).replace(/:$/, "");

    lastFailureOpen = false;
    tally.row({ id, status: "failed" });
    tally.failed(id, { lines: all.slice(end) });
  }

  function explainCrash(lines: string[]): void {
    const { path } = tally.wording.placeIn(lines);

    if (path) tally.unloadable(path, { lines });
    else tally.problem({ lines });
  }

  return {
    read(line) {
      const summary = SUMMARY.exec(line);
      if (summary && (afterSummary || summary[2] === "passing")) {
        readSummary(summary);
        return true;
      }
      afterSummary = false;

      if (line.startsWith(" Exception during run: ")) {
        tally.ran("mocha");
        blocks.open((lines) => explainCrash([line.slice(line.indexOf(":") + 2), ...lines]));
        return true;
      }

      if (lastFailureOpen && /^\S/.test(line)) blocks.close();

      const [, indent = "", mark, name] = ROW.exec(line) ?? [];
      if (!name) return false;

      if (failuresLeft > 0 && indent.length === 2 && mark?.endsWith(")")) {
        blocks.open((lines) => explain(name, lines));
        lastFailureOpen = --failuresLeft === 0;
        return true;
      }

      if (!mark) suites.enter(indent.length, name);
      else if (!mark.endsWith(")") && listed.length <= MAX_ENTRIES) {
        const id = testId(...suites.around(indent.length), name.replace(/ \(\d+ms\)$/, ""));
        listed.push({ id: structuredClone(id), status: mark === "-" ? "skipped" : "passed" });
      }
      return false;
    },
  };
}
