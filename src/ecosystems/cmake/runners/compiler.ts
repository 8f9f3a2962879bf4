// GCC, Clang, their linkers, and CMake itself.
import type { Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const COMPILER = /^([^\s:]+\.(?:c|cc|cpp|cxx|h|hh|hpp)):(\d+):\d+: (?:fatal )?error: (.+)$/;
const MISSING = /undefined reference to [`'].+|^ {2}Cannot find source file:/;

export function compilerParser(tally: Tally): Parser {
  return {
    read(text) {
      const [, path, line, message] = COMPILER.exec(text) ?? [];
      const missing = MISSING.exec(text)?.[0].trim();
      const lines = [text];

      if (path) tally.problem({ path, line: Number(line), message, lines, otherwise: "type" });
      else if (missing) tally.problem({ message: missing, lines });
      return Boolean(path || missing);
    },
  };
}
