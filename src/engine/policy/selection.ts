import type { InspectedChange } from "../../domain/change.js";
import { coveredBy, normalisePath } from "../../domain/paths.js";
import { type CommitPlan, type Concern, type Plan, riskWords } from "../../domain/plan.js";
import { listSome } from "../../text/words.js";
import { clutterDetector, namedBy } from "./clutter.js";
import type { Policy } from "./policy.js";

interface SelectionInput {
  paths?: readonly string[];
  changes: readonly InspectedChange[];
  files: readonly string[];
  plan: Plan;
  policy: Policy;
}

interface Selection {
  included: InspectedChange[];
  leaveOut: CommitPlan["leaveOut"];
  /** Clutter that is included because it was asked for by name. */
  risks: Concern[];
}

/** Decides which changes go into the commit. No `paths`, or an empty list, means all of them. */
export function selectChanges(
  input: SelectionInput,
): ({ ok: true } & Selection) | { ok: false; message: string } {
  const { changes, files, plan, policy } = input;
  const changed = changes.map((change) => change.path);
  const paths = (input.paths ?? []).map((path) => normalisePath(path) ?? path);

  const idle = paths.filter((path) => !changed.some(coveredBy(path)));
  if (idle.length > 0) {
    const message =
      `There is no uncommitted change in ${listSome(idle, 5)}. ` +
      `The changed files are: ${listSome(changed)}.`;
    return { ok: false, message };
  }

  const wanted = (paths.length > 0 ? paths : ["."]).map(coveredBy);
  const isNamed = namedBy([...paths, ...plan.edits.map((edit) => edit.path)]);
  const clutterOf = clutterDetector(files);
  const selection: Selection = { included: [], leaveOut: [], risks: [] };

  for (const change of changes) {
    const { path } = change;
    const clutter = change.status === "added" ? clutterOf(path) : undefined;

    if (clutter && !isNamed(path)) {
      const reason = `It looks like ${clutter}. If it belongs, name this file in the plan.`;
      selection.leaveOut.push({ path, reason });
    } else if (!wanted.some((covers) => covers(path))) {
      selection.leaveOut.push({ path, reason: policy.refusal(path) ?? "It is not in paths." });
    } else {
      selection.included.push(change);
      if (clutter) selection.risks.push(clutterRisk(path, clutter));
    }
  }
  return { ok: true, ...selection };
}

function clutterRisk(path: string, what: string): Concern {
  const advice = "Delete it, unless the repository should keep it.";
  return { kind: "clutter", path, ...riskWords(`${path} looks like ${what}.`, advice) };
}
