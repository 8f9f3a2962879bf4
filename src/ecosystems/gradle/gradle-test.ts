// Gradle's console names only the tests that fail. The others are in its reports.
import type { Blocks, Parser } from "../shared/output/parser.js";
import type { Tally } from "../shared/output/tally.js";

const FAILED = /^([\w.$]+) > (.+) FAILED$/;
const COUNTS = /^(\d+) tests? completed, (\d+) failed(?:, (\d+) skipped)?$/;

export function gradleParser(tally: Tally, blocks: Blocks): Parser {
  let explaining = false;

  function readCounts(match: RegExpExecArray): void {
    const [all = 0, failed = 0, skipped = 0] = match.slice(1).map((it) => Number(it ?? 0));
    tally.ran("gradle");
    tally.count("passed", all - failed - skipped);
    tally.count("failed", failed);
    tally.count("skipped", skipped);
  }

  return {
    read(line) {
      if (explaining && /^\S/.test(line)) {
        blocks.close();
        explaining = false;
      }

      const [failed, counts] = [FAILED.exec(line), COUNTS.exec(line)];
      if (counts) readCounts(counts);
      if (failed) {
        blocks.open((lines) => tally.failed(`${failed[1]}.${failed[2]}`, { lines }));
        explaining = true;
      }
      return Boolean(failed || counts);
    },
  };
}
