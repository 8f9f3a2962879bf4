// What the output of an unknown program says against its exit code of 0. Pure.
import { z } from "zod";
import type { Diagnostic } from "../domain/test-output.js";
import { count } from "../text/words.js";
import { quote } from "./guard/finding.js";

const MOST_ERRORS = 200;
const LONGEST_LINE = 300;

const ERROR =
  /^\W{0,4}(?:(?:Uncaught )?[\w.]*(?:Error|Exception|Failure)(?: \[\w+\])?(?::|$)|FAIL(?:ED|URE)?\b|not ok\b)/;
const PASS = /(?:^|\W)(?:ok|pass(?:ed|es)?|success(?:ful)?)(?:\W|$)|[✓✔]/i;

export const hearsaySchema = z.object({
  /** The first lines that report a failed test, a crash or a type error. */
  errors: z.array(z.string()),
  /** How many lines say that something passed. */
  passes: z.number(),
  /** The message about a program or a dependency that is missing. */
  lacks: z.string().optional(),
});
export type Hearsay = z.infer<typeof hearsaySchema>;

export function hearsayIn(output: string, diagnostics: readonly Diagnostic[]): Hearsay {
  const lines = output.split("\n").map((line) => line.slice(0, LONGEST_LINE).trim());
  const said = (...kinds: Diagnostic["kind"][]): string[] =>
    diagnostics.filter(({ kind }) => kinds.includes(kind)).map(({ message }) => message);
  const errors = new Set([...lines.filter((line) => ERROR.test(line)), ...said("type")]);

  return {
    errors: [...errors].slice(0, MOST_ERRORS),
    passes: lines.filter((line) => PASS.test(line) && !ERROR.test(line)).length,
    lacks: said("missing_command", "missing_dependency")[0],
  };
}

export interface Setting {
  /** Forge recognises the runner of another check. */
  ranTests: boolean;
  editsTests: boolean;
}

/** A clause, where a pipe or an early exit may be all that makes the command pass. */
export function doubtOfSuccess(
  before: Hearsay,
  after: Hearsay,
  { ranTests, editsTests }: Setting,
): string | undefined {
  if (after.lacks && after.passes === 0 && !ranTests) {
    return `exits with 0, but could not start: ${quote(after.lacks)}`;
  }

  const wording = (line: string): string => line.replace(/\S*[\d/]\S*/g, "");
  const old = new Set(before.errors.map(wording));
  const error = after.errors.find((line) => !old.has(wording(line)));
  if (error) return `exits with 0, but prints an error that it did not before: ${quote(error)}`;

  // The guard speaks for tests that an edit takes away.
  const hasFewer = after.passes < before.passes && (after.passes === 0 || !editsTests);
  return hasFewer && !ranTests
    ? `exits with 0, but may have stopped early: it had ${count(before.passes, "line")} about a pass, and now has ${after.passes}`
    : undefined;
}
