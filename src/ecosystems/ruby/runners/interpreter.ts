// An exception that ends Ruby, as when a test file does not load.
import type { Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const UNCAUGHT = /^(\S+?):(\d+):in [`'][^']+': (.+ \((?:Load|Name|NoMethod|Syntax)Error\))$/;

export function interpreterParser(tally: Tally): Parser {
  return {
    read(text) {
      const [, path, line, message] = UNCAUGHT.exec(text) ?? [];
      if (message) tally.problem({ path, line: Number(line), message, lines: [text] });
      return message !== undefined;
    },
  };
}
