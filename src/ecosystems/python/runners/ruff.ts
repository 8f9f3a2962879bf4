import type { Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const RUFF_ROW = /^([^\s:]+\.pyi?):(\d+):\d+: (.+)$/;
const RUFF_RULE = /^(?:[A-Z]{1,5}\d{3,4}|invalid-syntax:|SyntaxError:) /;
const RUFF_ARROW = /^ *--> ([^\s:]+\.pyi?):(\d+):\d+$/;

export function ruffParser(tally: Tally): Parser {
  let previous = "";

  return {
    read(line) {
      const above = previous;
      previous = line;

      const [, path, row, message = above] = RUFF_ROW.exec(line) ?? RUFF_ARROW.exec(line) ?? [];
      if (!path || !RUFF_RULE.test(message)) return false;

      const kind = /^\S*syntax/i.test(message) ? "syntax" : "lint";
      const lines = message === above ? [above, line] : [line];
      tally.problem({ path, line: Number(row), kind, message: message.replace("[*] ", ""), lines });
      return true;
    },
  };
}
