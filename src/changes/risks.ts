import type { InspectedChange } from "../core/change.js";
import type { Finding, Plan } from "../core/plan.js";
import { REDACTED } from "../core/redact.js";
import { listSome } from "../core/words.js";
import { isChangeset, isLockfile, isSourcePath } from "./file-kinds.js";
import type { HouseRules } from "./house-rules.js";
import { coveredBy } from "./paths.js";
import { isTestPath } from "./test-path.js";

const LARGE_CHANGE_LINES = 800;
const LARGE_CHANGE_FILES = 30;
const LARGE_FILE_BYTES = 500_000;

/** Rust keeps unit tests in the file that they test. */
const RUST_TEST = /^\s*(?:#\[(?:\w+::)?test\b|assert(?:_eq|_ne)!)/;

interface RiskContext {
  plan: Plan;
  committedPaths: readonly string[];
  rules: HouseRules;
  repairsCi: boolean;
}

/** What a reviewer would ask about. The agent may commit all the same, by giving its reason. */
export function findRisks(changes: InspectedChange[], context: RiskContext): Finding[] {
  const present = changes.filter((change) => change.status !== "deleted");
  const source = changes.map((change) => change.path).filter(isSourcePath);
  const written = [...context.committedPaths, ...present.map((change) => change.path)];

  const tested = context.repairsCi || written.some(isTestPath) || present.some(addsInlineTest);
  const needsChangeset = context.rules.changesets && !written.some(isChangeset);

  return [
    ...outsidePlan(changes, context.plan),
    ...(source.length > 0 && !tested ? [noTests(source)] : []),
    ...(source.length > 0 && needsChangeset ? [missingChangeset()] : []),
    ...largeChange(changes),
    ...present.flatMap(unusualFile),
    ...present.flatMap(redactedValue),
  ];
}

function outsidePlan(changes: InspectedChange[], plan: Plan): Finding[] {
  const planned = plan.edits.map((edit) => coveredBy(edit.path));

  return changes
    .filter(({ path }) => !isChangeset(path) && !planned.some((covers) => covers(path)))
    .map(({ path }) => ({
      kind: "outside_plan",
      path,
      message: `${path} is not in the plan. Revise the plan, or revert the file.`,
    }));
}

function addsInlineTest({ path, added }: InspectedChange): boolean {
  return path.endsWith(".rs") && added.some(({ text }) => RUST_TEST.test(text));
}

function noTests(source: string[]): Finding {
  const message = `Code changed (${listSome(source, 5)}) but no test did. Add a test for it.`;
  return { kind: "no_tests", message };
}

function missingChangeset(): Finding {
  const message =
    "This repository uses changesets, and this change has none. " +
    "If users will notice it, add .changeset/NAME.md with the package, the bump and a summary.";
  return { kind: "missing_changeset", message };
}

function largeChange(changes: InspectedChange[]): Finding[] {
  const lines = changes
    .filter((change) => !isLockfile(change.path))
    .reduce((sum, change) => sum + change.linesAdded + change.linesRemoved, 0);
  if (lines <= LARGE_CHANGE_LINES && changes.length <= LARGE_CHANGE_FILES) return [];

  const message =
    `This change is large (files: ${changes.length}, lines: ${lines}). ` +
    "Revert what the task does not need, or split it into several commits.";
  return [{ kind: "large_change", message }];
}

function unusualFile({ path, type, binary, bytes }: InspectedChange): Finding[] {
  const risk = (kind: string, what: string): Finding[] => [
    { kind, path, message: `${path} is ${what}. Keep it only if the task needs it.` },
  ];

  if (type === "symlink") return risk("symlink", "a symbolic link");
  if (binary) return risk("binary_file", `a binary file of ${bytes} bytes`);
  if (bytes > LARGE_FILE_BYTES && !isLockfile(path)) {
    return risk("large_file", `a large file of ${bytes} bytes`);
  }
  return [];
}

/** The model sees redacted text, so rewriting a file from what it read can destroy a value. */
function redactedValue({ path, added, linesRemoved }: InspectedChange): Finding[] {
  const found = added.find(({ text }) => text.includes(REDACTED));
  if (!found || linesRemoved === 0) return [];

  const message =
    `Line ${found.line} of ${path} now says ${REDACTED}, which is how Forge hides secrets. ` +
    "If it replaced a real value, revert the file and edit around that line.";
  return [{ kind: "redacted_value", path, message }];
}
