// tsc, mypy, javac and rustc.
import { classify } from "./classify.js";
import { placeIn } from "./explain.js";
import type { Blocks, Parser } from "./parser.js";
import type { Tally } from "./tally.js";

const TSC = /^([^\s(:]+)[(:](\d+)[,:]\d+(?:\):| -) error TS(\d+): (.+)$/;
const MYPY = /^([^\s:]+\.pyi?):(\d+)(?::\d+)?: error: (.+)$/;
const JAVAC = /^(?:\[ERROR\] )?([^\s:]+\.java):(?:\[(\d+),\d+\]|(\d+): error:) (?:error: )?(.+)$/;
const RUSTC = /^error(\[E\d+\])?: (.+)$/;
const MISSING_CRATE =
  /cargo add|(?:undeclared|unlinked|missing|can't find) crate|no external crate/;

export function typeCheckerParser(tally: Tally): Parser {
  return {
    read(line) {
      if (!line.includes(" error")) return false;

      const tsc = TSC.exec(line);
      const found = tsc ?? MYPY.exec(line);
      if (!found) return false;

      tally.problem({
        path: found[1],
        line: Number(found[2]),
        message: found.at(-1),
        lines: [line],
        otherwise: /^1[01]\d\d$/.test(tsc?.[3] ?? "") ? "syntax" : "type",
      });
      return true;
    },
  };
}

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

export function rustcParser(tally: Tally, blocks: Blocks): Parser {
  let explaining = false;
  let broken = new Set<string>();

  function explain([heading, code, message = ""]: RegExpExecArray, lines: string[]): void {
    explaining = false;
    // Other tools print "error:" too. Only rustc follows it with an arrow to a Rust file.
    const place = placeIn(lines.slice(0, 1).filter((line) => line.includes("--> ")));
    if (!place.path) return;

    const isCrate = MISSING_CRATE.test(`${message}\n${lines.join("\n")}`);
    const kind = isCrate ? "missing_dependency" : (classify(message) ?? (code ? "type" : "lint"));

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
