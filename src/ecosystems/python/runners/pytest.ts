import type { TestResult } from "../../../domain/test-output.js";
import type { Blocks, Parser } from "../../shared/output/parser.js";
import { MAX_FAILED, type Problem, type Tally } from "../../shared/output/tally.js";

const VERBOSE = /^([^\s:]+\.py::.+?) (PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS)(?: |$)/;
/** The closing summary, and pytest-xdist's rows. */
const LISTED =
  /^(?:\[gw\d+\] \[ *\d+%\] )?(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS) ([^\s:]+\.py)(::[^\s[]+(?:\[.*?\](?= - |$))?)?(?: - (.*))?$/;
const SECTION = /^_+ (?:ERROR at \w+ of )?([^_ ].*|_\w.*) _+$/;
const SUMMARY =
  /^(?:=+ )?(?:\d+ [a-z]+(?: [a-z]+)?(?:, | (?=in))|no tests ran )+in [\d.]+(?:s| seconds)\b/;

export function pytestParser(tally: Tally, blocks: Blocks): Parser {
  /** A section's title lacks the file, so it waits for the closing summary to give the id. */
  let sections: { title: string; problem: Problem }[] = [];
  let inFailures = false;

  function readSection(heading: string): void {
    // A subtest's message or parameters follow the name of its test.
    const title = heading.replace(/^([\w.]+) [[(].*$/, "$1");
    const file = /^ERROR collecting (.+)$/.exec(title)?.[1];

    blocks.open((lines) => {
      const problem = { lines, message: messageOf(lines) };

      if (file) tally.unloadable(file, { ...problem, path: file });
      else if (sections.length < MAX_FAILED) sections.push(structuredClone({ title, problem }));
    });
  }

  function readListed([, word = "", path = "", name, message]: RegExpExecArray): void {
    const status = statusOf(word);
    if (!name) {
      if (status === "failed") tally.unloadable(path);
      return;
    }

    const id = path + name;
    const index = sections.findIndex(({ title }) => title === name.slice(2).replaceAll("::", "."));
    const [section] = index < 0 || status !== "failed" ? [] : sections.splice(index, 1);

    if (section) tally.failed(id, { ...section.problem, path });
    else if (message && status === "failed") tally.failed(id, { lines: [message], path });
    else tally.test({ id, status, path });
  }

  function end(): void {
    for (const { title, problem } of sections) {
      const { path } = tally.wording.placeIn(problem.lines.toReversed());
      const name = title.replace(/^[^[]+/, (names) => names.replaceAll(".", "::"));
      tally.failed(path ? `${tally.relative(path)}::${name}` : name, problem);
    }
    sections = [];
  }

  return {
    end,

    read(line) {
      const title = inFailures && SECTION.exec(line)?.[1];
      const listed = LISTED.exec(line);
      const [, id, word = ""] = VERBOSE.exec(line) ?? [];

      if (title) {
        readSection(title);
      } else if (listed) {
        readListed(listed);
      } else if (id) {
        tally.test({ id, status: statusOf(word), path: id.split("::", 1)[0] });
      } else if (SUMMARY.test(line)) {
        blocks.close();
        inFailures = false;
        tally.summary(line);
        end();
      } else if (
        /^=+ (?:FAILURES|ERRORS) =+$/.test(line) ||
        (inFailures && /^=+ .+ =+$/.test(line))
      ) {
        blocks.close();
        inFailures = /FAILURES|ERRORS/.test(line);
      } else {
        if (inFailures && /^-+ Captured /.test(line)) blocks.close();
        return false;
      }

      tally.ran("pytest");
      return true;
    },
  };
}

function statusOf(word: string): TestResult["status"] {
  if (word === "FAILED" || word === "ERROR") return "failed";
  return word === "PASSED" || word === "XPASS" ? "passed" : "skipped";
}

function messageOf(lines: string[]): string | undefined {
  const marked = lines.filter((line) => line.startsWith("E ")).map((line) => line.slice(1).trim());
  return marked.findLast((line) => /^[\w.]+(?:Error|Exception): /.test(line)) ?? marked[0];
}
