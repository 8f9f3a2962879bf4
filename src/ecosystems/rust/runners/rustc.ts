import type { Blocks, Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const RUSTC = /^error(\[E\d+\])?: (.+)$/;
const MISSING_CRATE =
  /cargo add|(?:undeclared|unlinked|missing|can't find) crate|no external crate/;

export function rustcParser(tally: Tally, blocks: Blocks): Parser {
  let explaining = false;
  let broken = new Set<string>();

  function explain([heading, code, message = ""]: RegExpExecArray, lines: string[]): void {
    explaining = false;
    // Other tools print "error:" too. Only rustc follows it with an arrow to a Rust file.
    const place = tally.wording.placeIn(lines.slice(0, 1).filter((line) => line.includes("--> ")));
    if (!place.path) return;

    const isCrate = MISSING_CRATE.test(`${message}\n${lines.join("\n")}`);
    const kind = isCrate
      ? "missing_dependency"
      : (tally.wording.classify(message) ?? (code ? "type" : "lint"));

    if (kind !== "lint" && broken.size < 100) broken.add(place.path);
    tally.problem({ ...place, message, kind, lines: [heading, ...lines] });
  }

  return {
    read(line) {
      if (explaining && line === "") blocks.close();

      const error = RUSTC.exec(line);
      if (!error) return false;

      if (line.startsWith("error: could not compile ")) {
        blocks.close();
        for (const path of broken) tally.unloadable(path);
        broken = new Set();
      } else if (!blocks.add(line)) {
        blocks.open((lines) => explain(error, lines));
        explaining = true;
      }
      return true;
    },
  };
}
