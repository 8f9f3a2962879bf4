import type { Blocks, Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const HEADING = /^(?: +\d+\) )?(Failure|Error|Skipped):$/;
const NAME = /^(\S.*#.+?)(?: \[(.+):(\d+)\])?:$/;
const COUNTS = /^(\d+) runs, \d+ assertions, (\d+) failures, (\d+) errors, (\d+) skips/;

export function minitestParser(tally: Tally, blocks: Blocks): Parser {
  let heading: string | undefined;

  function readName([, name = "", path, line]: RegExpExecArray, word: string): void {
    // A spec's number changes when another is put before it.
    const id = name.replace(/#test_\d{4}_/, "#");
    const otherwise = word === "Failure" ? "assertion" : "other";
    const place = path ? { path, line: Number(line) } : {};

    blocks.open((lines) => {
      if (word !== "Skipped") tally.failed(id, { lines, otherwise, ...place });
    });
  }

  function readCounts(match: RegExpExecArray): void {
    const [runs = 0, failures = 0, errors = 0, skips = 0] = match.slice(1).map(Number);
    blocks.close();
    tally.ran("minitest");
    tally.count("passed", runs - failures - errors - skips);
    tally.count("failed", failures + errors);
    tally.count("skipped", skips);
  }

  return {
    read(line) {
      const name = heading && NAME.exec(line);
      if (heading && name) readName(name, heading);
      heading = HEADING.exec(line)?.[1];

      const counts = COUNTS.exec(line);
      if (counts) readCounts(counts);
      return Boolean(name || counts);
    },
  };
}
