// go test, go build and go vet.
import { MAX_ENTRIES } from "../../../domain/ledger.js";
import type { FailureKind, TestResult } from "../../../domain/test-output.js";
import { type Blocks, type Parser, testId } from "../../shared/output/parser.js";
import { MAX_FAILED, type Tally } from "../../shared/output/tally.js";

const RUNNING = /^=== (?:RUN|CONT|NAME|PAUSE) +(\S+)$/;
const RESULT = /^ *--- (PASS|FAIL|SKIP): (\S+) \(/;
const PACKAGE = /^(?:ok {2}|FAIL)\s+(\S+)\s+(?:[\d.]+s\b|\(cached\)|\[(build|setup) failed\])/;
const COMPILER = /^(?:vet: )?([^\s:]+\.go):(\d+):\d+: (.+)$/;
const MISSING = /(?:provid(?:es|ing) package|missing go\.sum entry for module) ([^\s:;]+)/;
const MAX_RUNNING = 200;

export function goParser(tally: Tally, blocks: Blocks): Parser {
  /** A package is named after its tests, so they wait for it. */
  let results: TestResult[] = [];
  const failures = new Map<string, string[]>();
  /** With -v, a test's messages come before its result. */
  const running = new Map<string, string[]>();
  let building = "";

  function gatherInto(lines: string[]): void {
    blocks.open((more) => {
      for (const line of more) blocks.addBounded(lines, line);
    });
  }

  function list(name: string, status: TestResult["status"]): void {
    if (results.length <= MAX_ENTRIES) results.push({ id: structuredClone(name), status });
  }

  function readResult([, word, name = ""]: RegExpExecArray): void {
    blocks.close();
    const lines = running.get(name) ?? [];
    running.delete(name);

    if (word !== "FAIL") {
      list(name, word === "PASS" ? "passed" : "skipped");
    } else if (failures.size < MAX_FAILED) {
      failures.set(name, lines);
      gatherInto(lines);
    } else {
      list(name, "failed");
    }
  }

  function endPackage(name?: string): void {
    for (const result of results) tally.test({ ...result, id: testId(name, result.id) });
    for (const [test, lines] of failures) {
      const panic = lines.find((line) => line.startsWith("panic: "));
      const otherwise = panic ? "other" : "assertion";
      tally.failed(testId(name, test), { lines, message: panic, otherwise });
    }

    if (name || results.length + failures.size > 0) tally.ran("go");
    results = [];
    failures.clear();
    running.clear();
  }

  function kindOfMissing(message: string): FailureKind | undefined {
    const wanted = MISSING.exec(message)?.[1];
    if (!wanted) return undefined;

    const module = building.split("/", /^git(?:hub|lab)\.com\//.test(building) ? 3 : 2).join("/");
    return wanted.startsWith(`${module}/`) ? "missing_code" : "missing_dependency";
  }

  return {
    end: endPackage,

    read(line) {
      const started = RUNNING.exec(line)?.[1];
      const result = RESULT.exec(line);
      const ended = PACKAGE.exec(line);
      const [, path, row, message = ""] = COMPILER.exec(line) ?? [];

      if (started) {
        const lines = running.get(started) ?? [];
        if (running.size < MAX_RUNNING) running.set(started, lines);
        gatherInto(lines);
      } else if (result) {
        readResult(result);
      } else if (ended) {
        blocks.close();
        endPackage(ended[1]);
        if (ended[1] && ended[2]) tally.unloadable(ended[1]);
      } else if (path) {
        const kind = kindOfMissing(message);
        tally.problem({
          path,
          line: Number(row),
          message,
          lines: [line],
          kind,
          otherwise: building ? "type" : "lint",
        });
      } else if (line.startsWith("panic: test timed out")) {
        blocks.open((lines) => tally.problem({ message: line, lines: [line, ...lines] }));
      } else {
        building = /^# ([\w.-]+\/[\w./-]+|[\w.-]+(?= \[))/.exec(line)?.[1] ?? building;
        return line === "FAIL" || line === "PASS";
      }
      return true;
    },
  };
}
