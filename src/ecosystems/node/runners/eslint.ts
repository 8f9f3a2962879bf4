import type { Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const ESLINT_FILE = /^(?:\/|\w+\/)\S*\.\w+$/;
const ESLINT_ROW = /^ +(\d+):\d+ +error +(.+)$/;

/** Warnings are left out, since they fail nothing. */
export function eslintParser(tally: Tally): Parser {
  let path: string | undefined;

  return {
    read(line) {
      if (ESLINT_FILE.test(line)) path = line;

      const [, row, text] = ESLINT_ROW.exec(line) ?? [];
      if (!path || !text) return false;

      const kind = text.startsWith("Parsing error") ? "syntax" : "lint";
      tally.problem({
        path,
        line: Number(row),
        kind,
        message: text.replace(/ {2,}/g, " "),
        lines: [line],
      });
      return true;
    },
  };
}
