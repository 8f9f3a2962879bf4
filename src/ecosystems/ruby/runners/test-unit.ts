import type { Blocks, Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const FAULT = /^(Failure|Error): (test.*?)\(([A-Z][^()]*)\)(?::(?: (.+))?)?$/;
/** A frame, or a quoted line of the test. */
const PLACE = /:\d+:in [`']|^ +(?:=> +)?\d+:/;
const COUNTS =
  /^(\d+) tests, \d+ assertions, (\d+) failures, (\d+) errors, (\d+) pendings, (\d+) omissions/;

export function testUnitParser(tally: Tally, blocks: Blocks): Parser {
  let explaining = false;

  function readFault([, word, method, owner, message]: RegExpExecArray): void {
    const otherwise = word === "Failure" ? "assertion" : "other";
    blocks.open((lines) => {
      const told = lines.filter((line) => !PLACE.test(line)).slice(0, 2);
      tally.failed(`${owner}#${method}`, { lines, message: message ?? told.join(" "), otherwise });
    });
    explaining = true;
  }

  function readCounts(match: RegExpExecArray): void {
    const [tests = 0, failures = 0, errors = 0, pending = 0, omitted = 0] = match
      .slice(1)
      .map(Number);
    tally.ran("test-unit");
    tally.count("passed", Math.max(0, tests - failures - errors - pending - omitted));
    tally.count("failed", failures + errors);
    tally.count("skipped", pending + omitted);
  }

  return {
    read(line) {
      if (explaining && /^={20,}$/.test(line)) {
        blocks.close();
        explaining = false;
      }

      const [fault, counts] = [FAULT.exec(line), COUNTS.exec(line)];
      if (fault) readFault(fault);
      if (counts) readCounts(counts);
      return Boolean(fault || counts);
    },
  };
}
