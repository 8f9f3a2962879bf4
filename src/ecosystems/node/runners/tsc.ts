import type { Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const TSC = /^([^\s(:]+)[(:](\d+)[,:]\d+(?:\):| -) error TS(\d+): (.+)$/;

export function tscParser(tally: Tally): Parser {
  return {
    read(line) {
      const [, path, row, code = "", message] = (line.includes(" error") && TSC.exec(line)) || [];
      if (!path) return false;

      const otherwise = /^1[01]\d\d$/.test(code) ? "syntax" : "type";
      tally.problem({ path, line: Number(row), message, lines: [line], otherwise });
      return true;
    },
  };
}
