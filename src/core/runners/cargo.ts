import { type Blocks, type Parser, testId } from "./parser.js";
import type { Problem, Tally } from "./tally.js";

const TARGET = /^ +(?:Running .*\/deps\/(\w+)-[0-9a-f]+(?:\.exe)?\)?|Doc-tests (\S+))$/;
const ROW = /^test (.+) \.\.\. (ok|FAILED|ignored)\b/;
const PANIC = /panicked at (?:'.*', )?([^\s:]+):(\d+):\d+:?$/;

export function cargoParser(tally: Tally, blocks: Blocks): Parser {
  let target: string | undefined;

  /** A documentation test is named with its line, which moves when the file changes. */
  function idOf(name: string): string {
    return testId(
      target,
      name.replace(/ \(line \d+\)| - (?:should panic|compile(?: fail)?)$/g, ""),
    );
  }

  return {
    read(line) {
      const started = TARGET.exec(line);
      const [, name, word] = ROW.exec(line) ?? [];
      const explained = /^---- (.+) stdout ----$/.exec(line)?.[1];

      if (started) {
        target = started[1] ?? started[2];
        return true;
      }

      if (name) {
        const status = word === "ok" ? "passed" : word === "FAILED" ? "failed" : "skipped";
        tally.test({ id: idOf(name), status });
      } else if (explained) {
        const id = idOf(explained);
        blocks.open((lines) => tally.failed(id, problemIn(lines)));
      } else if (/^test result: (?:ok|FAILED)\. /.test(line)) {
        blocks.close();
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
