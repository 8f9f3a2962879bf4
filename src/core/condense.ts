import { count } from "./words.js";

/** Shorter output is cheap, and shows which tests ran. */
const WORTH_CONDENSING = 3000;
const SHORTEST_RUN = 4;

const PASSING = /^\s*(?:ok \d+\b|[✓✔√] |--- PASS: |PASS +\S|test \S+ \.\.\. ok$|\S+::\S+ PASSED\b)/;
/** What runners print around passing tests. */
const SCAFFOLD =
  /^\s*(?:$|# Subtest: |1\.\.\d+$|# time=|=== (?:RUN|PAUSE|CONT) |---$|\.\.\.$|duration_ms: |type: ')/;

/** Folds runs of passing tests, so that a failure among them is not what a later cut removes. */
export function condenseTestOutput(output: string): string {
  if (output.length < WORTH_CONDENSING) return output;

  const kept: string[] = [];
  let run: string[] = [];

  function endRun(): void {
    const passed = run.filter((line) => PASSING.test(line)).length;
    const fold = passed >= SHORTEST_RUN;

    kept.push(...(fold ? [`[${count(passed, "line")} about passing tests]`] : run));
    run = [];
  }

  for (const line of output.split("\n")) {
    // Go announces all of a test's subtests before it reports on any.
    const mayJoin = run.length > 0 || line.startsWith("=== RUN ");

    if (PASSING.test(line) || (mayJoin && SCAFFOLD.test(line))) {
      run.push(line);
    } else {
      endRun();
      kept.push(line);
    }
  }

  endRun();
  return kept.join("\n");
}
