import { type Blocks, createOutline, type Parser, testId } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const FILE = /^ ?(?:PASS|FAIL) {1,2}(?:\S+ {1,2})??(\S+\.[cm]?[jt]sx?)(?: \([^()]+\))?$/;
const ROW = /^( +)(✓|√|✕|○ skipped|✎ todo) (.+?)(?: \([\d.]+ ?m?s\))?$/;
const NOT_A_TEST = /^(?:Console|Validation (?:Warning|Error):?|Deprecation Warning:?)$/;

export function jestParser(tally: Tally, blocks: Blocks): Parser {
  const suites = createOutline();
  let file: string | undefined;
  /** The verbose list of tests comes straight after the file's name, up to a blank line. */
  let listing = false;

  function readListing(line: string): boolean {
    const [, indent = "", mark = "", name] = ROW.exec(line) ?? [];
    if (!name) {
      suites.enter(line.search(/\S/), line.trim());
      return false;
    }

    const status = "✓√".includes(mark) ? "passed" : mark === "✕" ? "failed" : "skipped";
    tally.row({ id: testId(file, ...suites.around(indent.length), name), status, path: file });
    return true;
  }

  function readFailure(path: string, title: string): void {
    if (NOT_A_TEST.test(title)) blocks.close();
    else if (title === "Test suite failed to run") {
      blocks.open((lines) => tally.unloadable(path, { path, lines }));
    } else {
      blocks.open((lines) => tally.failed(testId(path, ...title.split(" › ")), { path, lines }));
    }
  }

  return {
    read(line) {
      const named = FILE.exec(line)?.[1];
      listing &&= line.startsWith("  ");

      if (named) {
        blocks.close();
        tally.ran("jest");
        suites.around(0);
        file = tally.relative(named);
        listing = true;
      } else if (file && line.startsWith("  ● ")) {
        listing = false;
        readFailure(file, line.slice(4));
      } else if (/^Tests: {2,}\d.* total$/.test(line)) {
        blocks.close();
        tally.ran("jest");
        tally.summary(line);
        file = undefined;
      } else if (/^(?:Test Suites: |Summary of all failing tests$)/.test(line)) {
        blocks.close();
      } else {
        return listing && readListing(line);
      }
      return true;
    },
  };
}
