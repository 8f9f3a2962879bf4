import { count } from "./words.js";

/** Shorter output is cheap, and shows which tests ran. */
const WORTH_CONDENSING = 1500;
const SHORTEST_RUN = 4;

const PASSING = /^\s*(?:ok \d+\b|[✓✔√] |--- PASS: |PASS +\S|test \S+ \.\.\. ok$)/;
/** By name, or as a line of progress with no F or E in it. */
const PYTEST_PASSING = /^(?:\S+::\S+ PASSED\b|PASSED \S+::|(?:\S+\.py )?[.sx]+ +\[ *\d+%\]$)/;
/** What runners print around passing tests. */
const SCAFFOLD =
  /^\s*(?:$|# Subtest: |1\.\.\d+$|# time=|=== (?:RUN|PAUSE|CONT) |---$|\.\.\.$|duration_ms: |type: ')/;
const PYTEST_SCAFFOLD = /^(?:_+ .* _+|=+ short test summary info =+)$/;
/** Go announces all subtests before it reports on any, and pytest heads those that passed. */
const PREAMBLE = /^(?:=== RUN |=+ PASSES =+$)/;

const isPassing = (line: string): boolean => PASSING.test(line) || PYTEST_PASSING.test(line);
const isScaffold = (line: string): boolean => SCAFFOLD.test(line) || PYTEST_SCAFFOLD.test(line);

/** Folds runs of passing tests, so that a failure among them is not what a later cut removes. */
export function condenseTestOutput(output: string): string {
  if (output.length < WORTH_CONDENSING) return output;

  const kept: string[] = [];
  let run: string[] = [];

  function endRun(): void {
    const passed = run.filter(isPassing).length;
    const fold = passed >= SHORTEST_RUN;

    kept.push(...(fold ? [`[${count(passed, "line")} about passing tests]`] : run));
    run = [];
  }

  for (const line of output.split("\n")) {
    if (isPassing(line) || PREAMBLE.test(line) || (run.length > 0 && isScaffold(line))) {
      run.push(line);
    } else {
      endRun();
      kept.push(line);
    }
  }

  endRun();
  return kept.join("\n");
}
