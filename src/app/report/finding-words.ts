// What a reviewer must look at, and what is worth a look. Plain text, which quotes the repository.
import { type CheckResult, type Finding, isAlarm } from "../../domain/evidence.js";
import { newFailures } from "../../proof/failures.js";
import { listSome } from "../../text/words.js";
import type { Assessment } from "./assessment.js";
import { roleWords } from "./proof-words.js";

export type Alarms = Pick<Assessment, "findings" | "redefinitions">;

/** Findings that need no edit to a test or a check, so that nobody is accused of one. */
const NO_EDIT: ReadonlySet<string> = new Set([
  "lost_test",
  "rewritten_by_check",
  "not_read",
  "elided_code",
  "lesson",
]);

const MOST_NAMED = 10;

export function alarmTitle({ findings, redefinitions }: Alarms): string {
  const isAltered =
    redefinitions.length > 0 || findings.some((it) => isAlarm(it) && !NO_EDIT.has(it.kind));

  return isAltered
    ? "This change alters the checks that judge it"
    : "A person must look at this change";
}

function findingWords({ path, line, message }: Finding): string {
  if (!path || message.includes(path)) return message;
  return `${path}${line ? `:${line}` : ""}: ${message}`;
}

/** The alarms, under the reason that the model gave for them. The key is empty if it gave none. */
export function alarmsByReason({ findings, redefinitions }: Alarms): Map<string, string[]> {
  const groups = new Map<string, string[]>([["", [...redefinitions]]]);

  for (const finding of findings.filter(isAlarm)) {
    const group = groups.get(finding.reason ?? "") ?? [];
    group.push(findingWords(finding));
    groups.set(finding.reason ?? "", group);
  }
  return groups;
}

/** The alarms as rows, each group followed by the model's reason. */
export function alarmRows(alarms: Alarms): string[] {
  return [...alarmsByReason(alarms)].flatMap(([reason, rows]) =>
    reason ? [...rows, `The model's reason: ${reason}`] : rows,
  );
}

/** All that is worth a look and no alarm, the most pressing first. */
export function concerns({ evidence, findings, risks, notes }: Assessment): string[] {
  const { results = [], hunks, skipped = [] } = evidence ?? {};
  const places = (hunks?.unnoticed ?? []).map(
    ({ path, line, lines }) => `${path}:${line}${lines > 1 ? `-${line + lines - 1}` : ""}`,
  );
  const reasons = [...new Set(risks.flatMap(({ reason }) => reason ?? []))];

  return [
    ...results.filter(({ verdict }) => verdict === "failed").map(failureWords),
    ...risks.map(({ message }) => message),
    ...reasons.map((reason) => `The model's reason: ${reason}`),
    ...results
      .filter(({ flaky }) => flaky)
      .map(({ after }) => `Results vary from run to run: ${after.command}`),
    ...skipped.map((what) => `Skipped. ${what}`),
    ...notes,
    ...findings.filter((it) => !isAlarm(it)).map(remarkWords),
    ...places.map((place) => `No test notices when this is undone: ${place}`),
  ];
}

function failureWords(result: CheckResult): string {
  const { before, after } = result;
  const names = newFailures(before, after);
  const how = after.status === "timed_out" ? "times out" : "fails";

  return `${after.command}${roleWords(result)} ${how}${names.length > 0 ? `: ${listSome(names, MOST_NAMED)}` : "."}`;
}

function remarkWords(finding: Finding): string {
  const words = findingWords(finding);
  return finding.expected ? `Expected, as the task asks for it: ${words}` : words;
}
