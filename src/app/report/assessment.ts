// All that a report says of one commit, wherever it is shown. It needs no run and no task.
import {
  type Evidence,
  type Finding,
  isAlarm,
  isPutRight,
  type Standing,
  standingOf,
} from "../../domain/evidence.js";
import { disagreements } from "../../domain/independent.js";
import { isReady, type Outcome, type Work } from "../../domain/outcome.js";
import type { Criterion } from "../../domain/task.js";
import { isSourcePath } from "../../ecosystems/file-kinds.js";
import { isTestPath } from "../../ecosystems/test-path.js";

export interface Assessment {
  evidence: Evidence | undefined;
  criteria: readonly Criterion[];
  findings: readonly Finding[];
  redefinitions: readonly string[];
  productChanged: boolean;
  unfinished: boolean;
  /** What the review of each commit noticed, with the model's reasons for going on. */
  risks: readonly Risk[];
  notes: readonly string[];
  independent?: Outcome["independent"];
  /** The independent tests ran before the last revision, which does not run them again. */
  revisedSince?: boolean;
}

export interface Risk {
  message: string;
  path?: string;
  reason?: string;
}

/** Each round measures this for the whole pull request, so a later one can put it right. */
const MEASURED_ANEW = "rewritten_by_check";

export function assessEvidence(
  evidence: Evidence | undefined,
  criteria: readonly Criterion[] = [],
): Assessment {
  return {
    evidence,
    criteria,
    findings: evidence?.findings ?? [],
    redefinitions: evidence?.redefinitions ?? [],
    productChanged: !!evidence?.productChanged,
    unfinished: false,
    risks: [],
    notes: [],
  };
}

/** What `earlier` rounds did to the checks, or risked, is still part of the commit. */
export function assessOutcome(outcome: Outcome, earlier: readonly Outcome[] = []): Assessment {
  const { work, criteria, notes } = outcome;
  const evidence = work?.evidence;
  const rounds = [...earlier, outcome];
  const works = rounds.flatMap((round) => round.work ?? []);

  const inherited = earlier
    .flatMap((round) => round.work?.weakenings ?? [])
    .filter(({ kind }) => !evidence || kind !== MEASURED_ANEW)
    .filter((finding) => !(isAlarm(finding) && isPutRight(finding, evidence)));
  const tested = rounds.findLast(({ independent }) => independent);
  const findings = withUnstated([...inherited, ...(work?.weakenings ?? [])], evidence);

  return {
    evidence,
    criteria,
    findings: distinct(findings, ({ kind, path, line, message }) => [kind, path, line, message]),
    redefinitions: [...new Set(works.flatMap((it) => it.evidence?.redefinitions ?? []))],
    productChanged: !!work && changesSource(work),
    unfinished: !isReady(outcome),
    risks: risksOf(rounds),
    notes,
    independent: tested?.independent,
    revisedSince: tested !== outcome,
  };
}

export function standing(assessment: Assessment): Standing {
  const { evidence, findings, redefinitions, unfinished, independent } = assessment;
  const measured = standingOf(evidence, findings);
  const isDoubtful =
    unfinished || redefinitions.length > 0 || disagreements(independent).length > 0;

  return measured === "success" && isDoubtful ? "needs_person" : measured;
}

export function hasAlarm({ findings, redefinitions }: Assessment): boolean {
  return redefinitions.length > 0 || findings.some(isAlarm);
}

/** An edit to comments alone counts too, unless documentation is all that was asked for. */
function changesSource({ changes, evidence }: Work): boolean {
  if (evidence?.productChanged) return true;

  const isAllDocs = evidence?.proofs?.every(({ verdict }) => verdict === "nothing_to_test");
  const isExcused = evidence?.productChanged === false && isAllDocs;
  return !isExcused && changes.some(({ path }) => isSourcePath(path));
}

/** Runs restate the evidence's findings, with the model's reasons. None may get lost by that. */
function withUnstated(stated: readonly Finding[], evidence: Evidence | undefined): Finding[] {
  const placeOf = ({ kind, path }: Finding): string => `${kind} ${path}`;
  const places = new Set(stated.map(placeOf));

  return [...stated, ...(evidence?.findings ?? []).filter((it) => !places.has(placeOf(it)))];
}

function risksOf(rounds: readonly Outcome[]): Risk[] {
  const works = rounds.flatMap(({ work }) => work ?? []);

  // One commit's lack of tests is no concern if another brings them.
  const tested = works.some(({ changes }) =>
    changes.some(({ path, status }) => status !== "deleted" && isTestPath(path)),
  );
  const risks = works
    .flatMap(({ commits }) => commits)
    .flatMap(({ risks, acceptedBecause }) =>
      risks
        .filter(({ kind }) => kind !== "weakening" && !(tested && kind === "no_tests"))
        .map(({ message, seen, path }) => ({
          message: seen ?? message,
          path,
          reason: acceptedBecause,
        })),
    );
  return distinct(risks, ({ message }) => [message]);
}

/** Of two with the same key, the later stands in the earlier's place. */
function distinct<Item>(items: readonly Item[], keyOf: (item: Item) => unknown[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(keyOf(item)), item])).values()];
}
