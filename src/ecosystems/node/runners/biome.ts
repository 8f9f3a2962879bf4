import type { Blocks, Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const BIOME = /^([^\s:]+)(?::(\d+):\d+)? ([\w/]+) (?: FIXABLE {2})?━+$/;

/** Warnings are left out, since they fail nothing. */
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
