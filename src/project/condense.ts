import { says } from "../ecosystems/phrases.js";
import { clip } from "../text/truncate.js";
import { count } from "../text/words.js";

/** Shorter output is cheap, and shows which tests ran. */
const WORTH_CONDENSING = 1500;
const SHORTEST_RUN = 4;

/** The first line of a failure's report, in the words of most runners and compilers. */
const FAILURE =
  /^\s*(?:not ok\b|(?:--- )?FAIL|[✖✗×●] |\d+\) \S|_{3,} .* _{3,}$|---- .* ----$|E {3}|\[ERROR\]|Traceback|panic:|[\w.]*(?:Error|Exception)\b.{0,30}:|error(?:\[\w+\])?:)|panicked at|\berror TS\d/;
const MOST_FAILURES = 12;
const LONGEST_LINE = 400;
/** The share of the room for the output's end, where its summary is. */
const END_SHARE = 0.2;
/** The most that a line which stands for omitted ones takes. */
const GAP_LENGTH = 40;

const isPassing = (line: string): boolean => says("passing", line);
const isScaffold = (line: string): boolean => line.trim() === "" || says("scaffold", line);

/** Folds runs of passing tests, so that a failure among them is not what a later cut removes. */
export function condenseTestOutput(output: string): string {
  if (output.length < WORTH_CONDENSING) return output;

  const kept: string[] = [];
  let run: string[] = [];

  function endRun(): void {
    const passed = run.filter(isPassing).length;
    const fold = passed >= SHORTEST_RUN;

    if (fold) kept.push(`[${count(passed, "line")} about passing tests]`);
    else if (run.length > 0) kept.push(run.join("\n"));
    run = [];
  }

  for (const line of output.split("\n")) {
    if (isPassing(line) || says("preamble", line) || (run.length > 0 && isScaffold(line))) {
      run.push(line);
    } else {
      endRun();
      kept.push(line);
    }
  }

  endRun();
  return kept.join("\n");
}

/**
 * Cuts an output that is longer than `max` down to its first line, its end, and what surrounds its
 * first failures. An output with no failure is left as it is.
 */
export function keepFailures(output: string, max: number): string {
  if (output.length <= max) return output;

  const rows = output.split("\n").map((row) => clip(row, LONGEST_LINE));
  const failures = rows
    .flatMap((row, at) => (FAILURE.test(row) ? [at] : []))
    .slice(0, MOST_FAILURES);
  if (failures.length === 0) return output;

  const kept = new Set<number>();
  let room = max - (failures.length + 1) * GAP_LENGTH;

  function keep(at: number): boolean {
    const row = rows[at];
    if (row === undefined || kept.has(at)) return true;
    if (row.length >= room) return false;

    kept.add(at);
    room -= row.length + 1;
    return true;
  }

  for (const at of [0, ...failures]) keep(at);

  const afterEnd = room - max * END_SHARE;
  for (let at = rows.length - 1; at >= 0 && room > afterEnd; at--) if (!keep(at)) break;

  // Each failure grows in turn, and faster downwards, where its details mostly are.
  for (let reach = 1; reach < rows.length; reach++) {
    const grown = failures.every((at) => keep(at + reach) && keep(at - Math.ceil(reach / 4)));
    if (!grown) break;
  }

  return [...kept]
    .sort((a, b) => a - b)
    .flatMap((at, index, all) => {
      const omitted = at - (all[index - 1] ?? -1) - 1;
      return omitted > 0 ? [`[… ${count(omitted, "line")} omitted …]`, rows[at]] : [rows[at]];
    })
    .join("\n");
}
