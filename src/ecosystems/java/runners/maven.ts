// Maven Surefire and Failsafe.

import type { Blocks, Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";
import type { Place } from "../../shared/output/wording.js";

const ROW =
  /^(?:\[[A-Z]+\] )?(?!Tests run)(\S.*?) (?:--)? Time elapsed: [\d.,]+ s(?:ec)?(?: +<<< (FAILURE|ERROR|SKIPPED)!)?$/;
const COUNTS =
  /^(?:\[[A-Z]+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(.*)$/;

export function mavenParser(tally: Tally, blocks: Blocks): Parser {
  let explaining = false;

  function readRow([, name = "", word]: RegExpExecArray): void {
    // JUnit 4 providers write "method(Class)".
    const id = name.replace(/^([^.(]+)\(([\w$]+\.[\w.$]+)\)$/, "$2.$1");

    if (!word || word === "SKIPPED") {
      tally.test({ id, status: word ? "skipped" : "passed" });
      return;
    }

    const otherwise = word === "FAILURE" ? "assertion" : "other";
    blocks.open((lines) => tally.failed(id, { lines, otherwise, ...placeOf(id, lines) }));
    explaining = true;
  }

  function readCounts(match: RegExpExecArray): void {
    const [run = 0, failures = 0, errors = 0, skipped = 0] = match.slice(1, 5).map(Number);
    tally.ran("maven");

    // Each class has a line of its own, and the module's line adds them up.
    if (match[5]?.includes("Time elapsed")) return;
    tally.count("passed", run - failures - errors - skipped);
    tally.count("failed", failures + errors);
    tally.count("skipped", skipped);
  }

  return {
    read(line) {
      if (explaining && /^(?:\[[A-Z]+\]|Running |Results ?:)/.test(line)) {
        blocks.close();
        explaining = false;
      }

      const counts = COUNTS.exec(line);
      const row = line.includes(" Time elapsed: ") && ROW.exec(line);

      if (counts) readCounts(counts);
      else if (row) readRow(row);
      return Boolean(counts || row);
    },
  };
}

/** A Java trace names no folder, so the path assumes Maven's standard layout. */
function placeOf(id: string, lines: string[]): Place {
  for (const line of lines) {
    const [, owner, file, row] = /^\s*at ([\w.$]+)\.[^.(]+\((\w+\.java):(\d+)\)/.exec(line) ?? [];
    if (!owner || !id.startsWith(owner)) continue;

    const folders = owner.split(".").slice(0, -1);
    return { path: ["src/test/java", ...folders, file].join("/"), line: Number(row) };
  }
  return {};
}
