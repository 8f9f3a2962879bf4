import type { Blocks, Parser } from "../../shared/output/parser.js";
import type { Tally } from "../../shared/output/tally.js";

const HEADING = /^(?:FAIL|ERROR): ([\w.]+) \(([\w.]+)\)/;
const STARTED = /^(test\w*) \(([\w.]+)\)(?: \.\.\. |$)/;
const RESULT = /(?:^| \.\.\. )(ok|FAIL|ERROR|skipped .*|expected failure)$/;

export function unittestParser(tally: Tally, blocks: Blocks): Parser {
  /** A docstring or the test's own output may come between its name and its result. */
  let running: string | undefined;
  let ran: number | undefined;
  let explaining = false;

  function readHeading([, name = "", owner = ""]: RegExpExecArray): void {
    tally.ran("unittest");
    blocks.open((lines) => {
      explaining = false;
      if (owner.includes("._FailedTest"))
        tally.unloadable(`${name.replaceAll(".", "/")}.py`, { lines });
      else tally.failed(idOf(name, owner), { lines });
    });
    explaining = true;
  }

  function readVerdict(line: string, total: number): void {
    const amount = (words: RegExp): number =>
      [...line.matchAll(words)].reduce((sum, [, each]) => sum + Number(each), 0);
    const failed = amount(/(?:\(|, )(?:failures|errors|unexpected successes)=(\d+)/g);
    const skipped = amount(/(?:skipped|expected failures)=(\d+)/g);

    tally.ran("unittest");
    tally.count("failed", failed);
    tally.count("skipped", skipped);
    // Each failing subtest counts as a failure, but not as a test.
    tally.count("passed", Math.max(0, total - failed - skipped));
  }

  function readProgress(line: string): boolean {
    const [, name, owner = ""] = STARTED.exec(line) ?? [];
    if (name) running = owner.includes("._FailedTest") ? undefined : idOf(name, owner);

    const word = running && RESULT.exec(line)?.[1];
    if (!running || !word) return false;

    const status = word === "ok" ? "passed" : /^[A-Z]/.test(word) ? "failed" : "skipped";
    tally.test({ id: running, status });
    running = undefined;
    return true;
  }

  return {
    read(line) {
      const heading = HEADING.exec(line);
      const total = /^Ran (\d+) tests? in [\d.]+s$/.exec(line)?.[1];

      if (heading) {
        readHeading(heading);
      } else if (total) {
        blocks.close();
        ran = Number(total);
        running = undefined;
      } else if (ran !== undefined && /^(?:OK|FAILED|NO TESTS RAN)\b/.test(line)) {
        readVerdict(line, ran);
        ran = undefined;
      } else {
        return (explaining && /^(?:={70}|-{70})$/.test(line)) || readProgress(line);
      }
      return true;
    },
  };
}

/** Before Python 3.11 the brackets hold only the class. */
function idOf(name: string, owner: string): string {
  return owner.endsWith(`.${name}`) ? owner : `${owner}.${name}`;
}
