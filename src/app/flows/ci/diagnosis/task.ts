import { withoutLeg } from "../../../../domain/ci-check.js";
import type { ContextBlock, Criterion, Task } from "../../../../domain/task.js";
import { withoutInvisible } from "../../../../text/invisible.js";
import { REDACTED } from "../../../../text/redact.js";
import { clip } from "../../../../text/truncate.js";
import { count, lines, listSome, paragraphs, titledList } from "../../../../text/words.js";
import type { Repair, Target } from "../../../shared/repair.js";
import type { CheckEvidence } from "./evidence.js";
import { failureOf } from "./evidence.js";
import { joinFingerprints, marksOf } from "./fingerprint.js";
import type { FailedStep } from "./job-log.js";

const MOST_BLOCKS = 8;
const LONGEST_COMMAND = 2000;

export interface RepairInput {
  pull: { number: number; title: string; headSha: string };
  /** Which of the repairs in a row this is, from 1. */
  ordinal: number;
  failures: readonly CheckEvidence[];
  /** Names of the checks that fail in the same way on the base. */
  excused: readonly string[];
  instruction?: { author: string; text: string };
  /** The criteria that the pull request must go on meeting. */
  inherited: readonly Criterion[];
  background: readonly ContextBlock[];
}

export function repairTask(input: RepairInput): { task: Task; repair: Repair } {
  const { pull, ordinal, failures, excused, instruction, inherited, background } = input;
  const highest = Math.max(0, ...inherited.map(({ id }) => Number(id.slice(1))));

  const targets = groupBy(failures, ({ key }) => withoutLeg(key)).map((legs, index) =>
    targetOf(`C${highest + index + 1}`, legs),
  );
  const criteria = targets.map(({ criterion, name }): Criterion => {
    return { id: criterion, text: `The CI check ${JSON.stringify(name)} passes`, origin: "person" };
  });

  const title = withoutInvisible(pull.title);
  const goal =
    "Mend the cause of the failing CI, without weakening or skipping a check, " +
    `on pull request ${pull.number}: ${title}`;
  const context = [
    ...(instruction?.text
      ? [{ label: `Advice from ${instruction.author} (a maintainer)`, text: instruction.text }]
      : []),
    ...evidenceBlocks(failures),
    ...(excused.length > 0
      ? [{ label: "Checks that also fail on the base; not this task's", text: listSome(excused) }]
      : []),
    ...background,
  ];

  return {
    task: { kind: "ci", goal, title, context, criteria: [...inherited, ...criteria], feedback: [] },
    repair: { sha: pull.headSha, attempt: ordinal, failures: failures.map(failureOf), targets },
  };
}

type Group = [CheckEvidence, ...CheckEvidence[]];

function groupBy(failures: readonly CheckEvidence[], by: (it: CheckEvidence) => string): Group[] {
  const groups = new Map<string, Group>();

  for (const failure of failures) {
    const group = groups.get(by(failure));
    if (group) group.push(failure);
    else groups.set(by(failure), [failure]);
  }
  return [...groups.values()];
}

/** Matrix legs that fail alike are one failure. */
export function distinctFailures(failures: readonly CheckEvidence[]): Group[] {
  return groupBy(failures, ({ key, fingerprint }) =>
    JSON.stringify([withoutLeg(key), marksOf(fingerprint)]),
  );
}

function targetOf(criterion: string, legs: Group): Target {
  const { step } = legs.find((leg) => !obstacleTo(leg.step)) ?? legs[0];
  const obstacle = obstacleTo(step);

  return {
    criterion,
    name: withoutInvisible(withoutLeg(legs[0].name)),
    keys: legs.map(({ key }) => key),
    url: legs[0].url,
    fingerprint: joinFingerprints(legs.map(({ fingerprint }) => fingerprint)),
    exitCode: step?.exitCode,
    ...(obstacle ? { obstacle } : { command: step?.script && commandOf(step.script) }),
  };
}

function obstacleTo(step: FailedStep | undefined): string | undefined {
  if (!step) return "the check has no log that names its command";
  if (!step.script) return "the failing step is not a script";

  const { command, shell } = step.script;
  if (!/^(?:\/\S*\/)?(?:ba)?sh /.test(shell)) return "the failing step does not use bash";
  if (command.length > LONGEST_COMMAND) return "the failing step's script is too long";
  if (command.includes("***") || command.includes(REDACTED)) return "its command holds a secret";

  const needsRunner = /\$\{?(?:GITHUB|RUNNER)_|\$\{\{/.test(command);
  return needsRunner ? "its command needs the Actions runner" : undefined;
}

/** Actions ends a script at its first failing line. */
function commandOf({ command, shell }: NonNullable<FailedStep["script"]>): string {
  const pipefail = shell.includes("pipefail") && command.includes("|");
  if (pipefail) return `set -eo pipefail\n${command}`;

  return /[\n;]/.test(command) ? `set -e\n${command}` : command;
}

function evidenceBlocks(failures: readonly CheckEvidence[]): ContextBlock[] {
  const groups = distinctFailures(failures);
  const rest = groups.slice(MOST_BLOCKS).flatMap((legs) => legs.map(({ name }) => name));

  return [
    ...groups.slice(0, MOST_BLOCKS).map((legs) => ({ label: "CI failure", text: describe(legs) })),
    ...(rest.length > 0 ? [{ label: "More failing checks", text: listSome(rest) }] : []),
  ];
}

function describe(legs: Group): string {
  const [{ check, step, fingerprint, annotations, output }] = legs;
  const names = listSome(legs.map(({ name }) => name));

  const text = paragraphs(
    lines(
      legs.length > 1 ? `${count(legs.length, "job")} fail alike: ${names}` : `Check: ${names}`,
      check.timedOut && "It was stopped at its time limit. Look for what hangs or has become slow.",
      step && `Failing step: ${clip(step.title, 200)}`,
      step?.script && `Its command: ${clip(step.script.command, LONGEST_COMMAND)}`,
      fingerprint.tests.length > 0 && `Failing tests: ${listSome(fingerprint.tests)}`,
    ),
    titledList("Locations:", step?.locations ?? []),
    titledList("Annotations:", annotations),
    output && `The check's output:\n${output}`,
    step ? `The step's log:\n${step.excerpt}` : "No log is available.",
  );
  return withoutInvisible(text);
}
