import type { Blocks, Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const JAVAC = /^(?:\[ERROR\] )?([^\s:]+\.java):(?:\[(\d+),\d+\]|(\d+): error:) (?:error: )?(.+)$/;

export function javacParser(tally: Tally, blocks: Blocks): Parser {
  let explaining = false;

  return {
    read(line) {
      if (explaining && /^(?:\[[A-Z]+\](?! {3})|\d+ errors?$|$)/.test(line)) {
        blocks.close();
        explaining = false;
      }

      const [, path, inMaven, plain, message] = JAVAC.exec(line) ?? [];
      if (!path) return false;

      const place = { path, line: Number(inMaven ?? plain) };
      blocks.open((lines) => {
        tally.unloadable(path, { ...place, message, lines: [line, ...lines], otherwise: "type" });
      });
      explaining = true;
      return true;
    },
  };
}
