import type { InspectedChange } from "../../domain/change.js";
import { coveredBy } from "../../domain/paths.js";
import { type Concern, type Plan, riskWords } from "../../domain/plan.js";
import { isChangeset, isLockfile, isSourcePath } from "../../ecosystems/file-kinds.js";
import { isInlineTestLine } from "../../ecosystems/inline-tests.js";
import { isTestPath } from "../../ecosystems/test-path.js";
import type { HouseRules } from "../../project/house-rules/house-rules.js";
import { listSome } from "../../text/words.js";

const LARGE_CHANGE_LINES = 800;
const LARGE_CHANGE_FILES = 30;
const LARGE_FILE_BYTES = 500_000;

interface RiskContext {
  plan: Plan;
  committedPaths: readonly string[];
  rules: HouseRules;
  repairsCi: boolean;
}

/** What a reviewer would ask about. The agent may commit all the same, by giving its reason. */
export function findRisks(changes: InspectedChange[], context: RiskContext): Concern[] {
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
  ];
}

function outsidePlan(changes: InspectedChange[], plan: Plan): Concern[] {
  const planned = plan.edits.map((edit) => coveredBy(edit.path));

  return changes
    .filter(({ path }) => !isChangeset(path) && !planned.some((covers) => covers(path)))
    .map(({ path }) => ({
      kind: "outside_plan",
      path,
      ...riskWords(`${path} is not in the plan.`, "Revise the plan, or revert the file."),
    }));
}

function addsInlineTest({ path, added }: InspectedChange): boolean {
  return added.some(({ text }) => isInlineTestLine(path, text));
}

function noTests(source: string[]): Concern {
  const seen = `Code changed (${listSome(source, 5)}) but no test did.`;
  return { kind: "no_tests", ...riskWords(seen, "Add a test for it.") };
}

function missingChangeset(): Concern {
  const seen = "This repository uses changesets, and this change has none.";
  const advice =
    "If users will notice it, add .changeset/NAME.md with the package, the bump and a summary.";
  return { kind: "missing_changeset", ...riskWords(seen, advice) };
}

function largeChange(changes: InspectedChange[]): Concern[] {
  const lines = changes
    .filter((change) => !isLockfile(change.path))
    .reduce((sum, change) => sum + change.linesAdded + change.linesRemoved, 0);
  if (lines <= LARGE_CHANGE_LINES && changes.length <= LARGE_CHANGE_FILES) return [];

  const seen = `This change is large (files: ${changes.length}, lines: ${lines}).`;
  const advice = "Revert what the task does not need, or split it into several commits.";
  return [{ kind: "large_change", ...riskWords(seen, advice) }];
}

function unusualFile({ path, type, binary, bytes }: InspectedChange): Concern[] {
  const risk = (kind: string, what: string): Concern[] => [
    { kind, path, ...riskWords(`${path} is ${what}.`, "Keep it only if the task needs it.") },
  ];

  if (type === "symlink") return risk("symlink", "a symbolic link");
  if (binary) return risk("binary_file", `a binary file of ${bytes} bytes`);
  if (bytes > LARGE_FILE_BYTES && !isLockfile(path)) {
    return risk("large_file", `a large file of ${bytes} bytes`);
  }
  return [];
}
