import type { Blocks, Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const ROW = /^ *\d+\/\d+ Test +#\d+: (.+?) \.*(?: {3}|\*{3})(\S.*?) +[\d.]+ sec$/;
const NEXT = /^ +Start +\d+: |^\d+% tests passed/;
const TELLING = /\b(?:FAIL(?:ED)?|Failure|[Aa]ssertion)\b/;

export function ctestParser(tally: Tally, blocks: Blocks): Parser {
  let explaining = false;

  function readRow([, id = "", outcome = ""]: RegExpExecArray): void {
    const isSkipped = /^Skipped|\(Disabled\)/.test(outcome);
    const status = outcome === "Passed" ? "passed" : isSkipped ? "skipped" : "failed";
    tally.ran("ctest");
    tally.count(status, 1);

    if (status !== "failed") {
      tally.row({ id, status });
      return;
    }

    // The test is any program, which may list its own passing cases first.
    blocks.open((all) => {
      const telling = all.findIndex((it) => TELLING.test(it));
      const lines = all.length > 0 ? all.slice(Math.max(0, telling)) : [outcome];
      tally.failed(id, { lines, otherwise: outcome === "Timeout" ? "timeout" : "other" });
    });
    explaining = true;
  }

  return {
    read(line) {
      const row = line.endsWith(" sec") && ROW.exec(line);
      if (explaining && (row || NEXT.test(line))) {
        blocks.close();
        explaining = false;
      }

      if (row) readRow(row);
      return Boolean(row);
    },
  };
}
