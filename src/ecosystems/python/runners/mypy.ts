import type { Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const MYPY = /^([^\s:]+\.pyi?):(\d+)(?::\d+)?: error: (.+)$/;

export function mypyParser(tally: Tally): Parser {
  return {
    read(line) {
      const [, path, row, message] = (line.includes(" error") && MYPY.exec(line)) || [];
      if (!path) return false;

      tally.problem({ path, line: Number(row), message, lines: [line], otherwise: "type" });
      return true;
    },
  };
}
