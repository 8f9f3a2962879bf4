// Edits that take nothing away, but after which a runner lists a test differently.
import type { Difference } from "./difference.js";
import { quote, type Sign } from "./finding.js";
import type { Test } from "./test-file.js";

/** A test that has an alarm gets no remark. */
export function findRemarks(differences: Difference[], gone: Test[], alarms: Sign[]): Sign[] {
  const alarmed = new Set(alarms.map(({ path, subject }) => `${path} ${subject}`));

  const edits = [
    ...differences.map((difference) => ({ ...difference, what: editIn(difference) })),
    ...gone.map((old) => ({ old, current: old, what: "is gone, and other tests have its checks" })),
  ];

  return edits.flatMap(({ old: { name }, current, what }): Sign[] => {
    const { path, line } = current;
    const isAlarmed = [name, current.name].some((each) => alarmed.has(`${path} ${each}`));
    if (!name || !what || isAlarmed) return [];

    const message = `The test ${quote(name)} ${what}.`;
    return [{ kind: "edited_test", remark: true, path, line, subject: name, message }];
  });
}

function editIn({ old, current }: Difference): string | undefined {
  if (old.name !== current.name) return `is now called ${quote(current.name ?? "")}`;
  if (old.path !== current.path) return `moved here from ${quote(old.path)}`;
  if (old.groups.join(" ") !== current.groups.join(" ")) return "moved to another group";

  const casesOf = ({ checks }: Test): number => checks.filter(({ form }) => form === "case").length;
  return casesOf(current) > casesOf(old) ? "runs with more cases" : undefined;
}
