// What the checks could not show. Pure.
import { isAuthors } from "../domain/evidence.js";
import { countsOf, unwrittenReports } from "../domain/ledger.js";
import { listSome } from "../text/words.js";
import type { Subject } from "./bench.js";
import type { Checked } from "./checks.js";
import { compareFailures, failingOtherwise, measuredOf, whyUnseen } from "./failures.js";
import { doubtOfSuccess, type Setting } from "./hearsay.js";
import { pathsWith } from "./roles.js";

/** A sentence for each. With any, the absence of a new failure is no evidence. */
export function blindSpots(subject: Subject, checked: readonly Checked[]): string[] {
  const checks = checked.filter(({ result }) => result.role === "check");
  const unwritten = unwrittenReports(checks.map(({ seen }) => seen.ledger));

  const ranTests = checks.some(({ seen }) => seen.ledger.source !== "none");
  const editsTests = pathsWith(subject.roles, "test", "runner").length > 0;

  const doubts = [
    ...checked.flatMap((one) =>
      [...doubtsAbout(subject, one), ...behindExitCode(one, { ranTests, editsTests })].map(
        (doubt) => `"${one.seen.record.command}" ${doubt}.`,
      ),
    ),
    ...unwritten.map(({ message }) => `The tests were not read: ${message}.`),
  ];
  return doubts.length > 0 ? doubts : noTestPasses(checked);
}

/** As when every test needs a server that is not there. A linter's pass cannot stand in for them. */
function noTestPasses(checked: readonly Checked[]): string[] {
  const suites = checked.filter(({ result }) => /^(?:check|step)$/.test(result.role));
  const [idle] = suites.filter(
    ({ seen: { ledger } }) => ledger.source === "report" && ledger.entries.length > 0,
  );
  if (!idle || suites.some(({ seen }) => countsOf(seen.ledger).passed > 0)) return [];

  return [`No test passes in "${idle.seen.record.command}": each one fails or is skipped.`];
}

function doubtsAbout({ roles }: Subject, one: Checked): string[] {
  const { result, seen, base, hasSteps, byChance = [] } = one;
  const unseen = seen.rewritten
    ? []
    : ["left files that Forge could not compare with the commit's"];
  if (byChance.length > 0) return [...unseen, failsMoreOften(seen.record.command, byChance)];
  if (hasSteps || isAuthors(result)) return unseen;

  const partial = seen.ledger.problems.map(
    ({ message }) => `gives no full account of its tests: ${message}`,
  );
  if (result.verdict !== "already_failing" || !base) return [...unseen, ...partial];

  const measured = measuredOf(seen);
  const cause = whyUnseen(measured);
  if (cause) return [`${cause}, with and without the change, so it shows nothing`];

  const unloadable = seen.ledger.unloadable.filter((path) => roles.has(path));
  const otherwise = failingOtherwise(base, measured);

  return [
    ...unseen,
    ...partial,
    ...(otherwise.length > 0
      ? [`fails without the change too, but now for another reason: ${listSome(otherwise)}`]
      : []),
    ...unloadable.map((path) => `cannot load ${path}, which the change edits`),
    ...(compareFailures(base, measured) === "unknown"
      ? ["fails without the change too, but its output differs and Forge cannot read it"]
      : []),
  ];
}

function failsMoreOften(command: string, what: readonly string[]): string {
  const tests = what.filter((it) => it !== command);
  const names = tests.length > 0 ? ` (${listSome(tests)})` : "";

  return `fails in both runs with the change${names}, and only now and then without it, so the change may be the cause`;
}

function behindExitCode({ result, seen, base }: Checked, setting: Setting): string[] {
  const hearsay = result.verdict === "passed" && base && measuredOf(seen).hearsay;
  if (!hearsay || result.role === "build" || !base.hearsay) return [];

  return [doubtOfSuccess(base.hearsay, hearsay, setting) ?? []].flat();
}
