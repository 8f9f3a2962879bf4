// ESLint, Biome and ruff. Warnings are left out where the tool marks them, since they fail nothing.
import type { Blocks, Parser } from "./parser.js";
import type { Tally } from "./tally.js";

const ESLINT_FILE = /^(?:\/|\w+\/)\S*\.\w+$/;
const ESLINT_ROW = /^ +(\d+):\d+ +error +(.+)$/;
const BIOME = /^([^\s:]+)(?::(\d+):\d+)? ([\w/]+) (?: FIXABLE {2})?━+$/;
const RUFF_ROW = /^([^\s:]+\.pyi?):(\d+):\d+: (.+)$/;
const RUFF_RULE = /^(?:[A-Z]{1,5}\d{3,4}|invalid-syntax:|SyntaxError:) /;
const RUFF_ARROW = /^ *--> ([^\s:]+\.pyi?):(\d+):\d+$/;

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

export function biomeParser(tally: Tally, blocks: Blocks): Parser {
  return {
    read(line) {
      const [, path, row, rule] = (line.endsWith("━") && BIOME.exec(line)) || [];
      if (!rule) {
        if (/^Checked \d+ files? in /.test(line)) blocks.close();
        return false;
      }

      blocks.open((lines) => {
        const text = /^ *[×✖] (.+)/.exec(lines[0] ?? "")?.[1];
        const kind = rule === "parse" ? "syntax" : "lint";
        if (text)
          tally.problem({
            path,
            line: Number(row ?? 0),
            kind,
            message: `${text} (${rule})`,
            lines,
          });
      });
      return true;
    },
  };
}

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
