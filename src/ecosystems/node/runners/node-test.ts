// node:test's spec reporter, and what it shares with its TAP reporter.
import { type Blocks, type Parser, testId } from "../../shared/output/parser.js";
import { MAX_FAILED, type Tally } from "../../shared/output/tally.js";
import { isLoadError, isScriptName } from "./scripts.js";

const ROW = /^( *)([✔✖﹣⚠▶]) (.+) \(\d+\.\d+ms\)( # .*)?$/;
const COUNT = /^[ℹ#] (pass|fail|cancelled|skipped|skip|todo) +(\d+)$/;

export function readCount(tally: Tally, line: string): boolean {
  const [, word, amount] = COUNT.exec(line) ?? [];
  if (!word) return false;

  const failed = word === "fail" || word === "cancelled";
  tally.count(word === "pass" ? "passed" : failed ? "failed" : "skipped", Number(amount));
  return true;
}

/** A file that failed as a whole either never loaded, or is itself the test. */
export function failScript(tally: Tally, path: string, lines: string[]): void {
  if (isLoadError(tally.wording.messageIn(lines))) tally.unloadable(path, { path, lines });
  else tally.failed(path, { path, lines });
}

export function nodeSpecParser(tally: Tally, blocks: Blocks): Parser {
  let suites: { name: string; indent: number; hasFailure: boolean }[] = [];
  /** Newer versions explain a failure only in the closing list, which omits the suites' names. */
  const unexplained: { name: string; id: string }[] = [];
  let inClosingList = false;

  function readRow([, space = "", mark, title = "", directive]: RegExpExecArray): void {
    const suite = suites.find((each) => each.indent === space.length && each.name === title);
    suites = suites.filter(({ indent }) => indent < space.length);

    const isFile = space === "" && isScriptName(title) && !suite;
    const name = isFile ? tally.relative(title) : title;
    const id = testId(...suites.map((each) => each.name), name);
    const loose = blocks.takeLoose();

    if (directive || mark !== "✖") {
      if (!suite) tally.row({ id, status: directive || mark !== "✔" ? "skipped" : "passed" });
      return;
    }

    for (const each of suites) each.hasFailure = true;
    if (suite?.hasFailure) return;

    if (!isFile) tally.row({ id, status: "failed" });
    blocks.open((lines) => {
      if (isFile) return failScript(tally, name, loose);

      tally.failed(id, { lines });
      if (lines.length === 0 && unexplained.length < MAX_FAILED) unexplained.push({ name, id });
    });
  }

  function readRepeat(title?: string): void {
    const index = unexplained.findIndex(({ name }) => name === title);
    const [test] = index < 0 ? [] : unexplained.splice(index, 1);

    blocks.open((lines) => test && tally.failed(test.id, { lines }));
  }

  let afterRow = false;
  let afterLocation = false;

  return {
    read(line) {
      // Explanations are indented, and what follows at the margin is another file's output.
      if (afterRow && /^\S/.test(line)) {
        blocks.close();
        afterRow = false;
      }

      const row = ROW.exec(line);
      if (row) {
        blocks.close();
        tally.ran("node:test");
        inClosingList &&= afterLocation || row[2] === "✖";
        afterLocation = false;
        afterRow = true;

        if (inClosingList) readRepeat(row[3]);
        else readRow(row);
      } else if (/^ *▶ /.test(line)) {
        const indent = line.indexOf("▶");
        blocks.close();
        inClosingList = false;
        suites = suites.filter((each) => each.indent < indent);
        suites.push({ name: line.slice(indent + 2), indent, hasFailure: false });
      } else if (line === "✖ failing tests:") {
        inClosingList = true;
      } else if (inClosingList && line.startsWith("test at ")) {
        afterLocation = true;
      } else {
        return line.startsWith("ℹ") && readCount(tally, line);
      }
      return true;
    },
  };
}
