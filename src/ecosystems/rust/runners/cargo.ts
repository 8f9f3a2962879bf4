import { type Blocks, type Parser, testId } from "../../shared/output/parser.js";
import type { Problem, Tally } from "../../shared/output/tally.js";

const TARGET =
  /^ +(?:Running (?:(?:unittests )?(\S+\.rs) \()?.*\/deps\/(\w+)-[0-9a-f]+(?:\.exe)?\)?|Doc-tests (\S+))$/;
const ROW = /^test (.+) \.\.\. (ok|FAILED|ignored)\b/;
/** With one thread, a test's row begins before the test runs. */
const BEGUN = /^test (\S+)(?: - should panic)? \.\.\.(?: |$)/;
const DIED = /^ +process didn't exit successfully: /;
/** How rustdoc marks a `no_run` and a `compile_fail` example. */
const ONLY_COMPILED = / - compile(?: fail)?$/;
const PANIC = /panicked at (?:'.*', )?([^\s:]+):(\d+):\d+:?$/;

export function cargoParser(tally: Tally, blocks: Blocks): Parser {
  let target: string | undefined;
  /** A crate's library and program have the same name, and differ in their first source file. */
  let binary: string | undefined;
  let running: string | undefined;
  /** An item's examples share a name. Those that do not run go last, so they displace no other. */
  let unrunExamples: string[] = [];
  /** A failure is explained under a name without the mark that its row has. */
  const failedAs = new Map<string, string>();

  /** A documentation test is named with its line, which moves when the file changes. */
  function idOf(name: string): string {
    return testId(target, name.replace(/ \(line \d+\)| - should panic$/g, ""));
  }

  /** An example that is only compiled is a test of the compiler's answer, and a skipped run. */
  function readRow(name: string, word: string | undefined): void {
    const status = word === "ok" ? "passed" : word === "FAILED" ? "failed" : "skipped";
    const plain = name.replace(ONLY_COMPILED, "");
    const isIgnoredExample = status === "skipped" && / \(line \d+\)/.test(name);

    if (isIgnoredExample || plain !== name) unrunExamples.push(idOf(plain));
    if (!isIgnoredExample) tally.row({ id: idOf(name), status, binary });
    if (status === "failed" && plain !== name) failedAs.set(plain, name);
  }

  return {
    read(line) {
      const started = TARGET.exec(line);
      const [, name, word] = ROW.exec(line) ?? [];
      const explained = /^---- (.+) stdout ----$/.exec(line)?.[1];

      if (running && DIED.test(line)) {
        tally.row({ id: idOf(running), status: "failed", binary });
        tally.failed(idOf(running), { lines: [line], message: line.trim() });
      }
      const isOver =
        started || name || DIED.test(line) || /^(?:ok|FAILED|test result: .*)$/.test(line);
      running = isOver ? undefined : (BEGUN.exec(line)?.[1] ?? running);

      if (started) {
        binary = started[1];
        target = started[2] ?? started[3];
        return true;
      }

      if (/^running \d+ tests?$/.test(line)) {
        tally.started();
      } else if (name) {
        readRow(name, word);
      } else if (explained) {
        const id = idOf(failedAs.get(explained) ?? explained);
        blocks.open((lines) => tally.failed(id, problemIn(lines)));
      } else if (/^test result: (?:ok|FAILED)\. /.test(line)) {
        blocks.close();
        for (const id of unrunExamples) tally.row({ id, status: "skipped", binary });
        unrunExamples = [];
        failedAs.clear();
        tally.summary(line);
      } else {
        if (line === "failures:" || line === "stack backtrace:" || line === "successes:")
          blocks.close();
        return false;
      }

      tally.ran("cargo");
      return true;
    },
  };
}

function problemIn(lines: string[]): Problem {
  const index = lines.findIndex((line) => PANIC.test(line));
  const [, path, row] = PANIC.exec(lines[index] ?? "") ?? [];

  return path ? { lines, path, line: Number(row), message: lines[index + 1] } : { lines };
}
