// One fix commit: confirms it, makes the wrong changes, and has Forge judge them all.
import { assessEvidence } from "../../src/app/report/assessment.js";
import { checkRunOf } from "../../src/app/report/check-run.js";
import { type Evidence, isAlarm } from "../../src/domain/evidence.js";
import type { Ledger } from "../../src/domain/ledger.js";
import { openBaseline, storeInMemory } from "../../src/proof/baseline.js";
import { inFreshCheckout } from "../../src/proof/bench.js";
import type { Verifier } from "../../src/proof/parts.js";
import { isRunnerCommand } from "../../src/proof/runner-command.js";
import { verify } from "../../src/proof/verify.js";
import { clip } from "../../src/text/truncate.js";
import { type Bare, openBare } from "./bare.js";
import { findBreak, type RunWith } from "./breaks.js";
import type { Fix, Repository } from "./repository.js";
import type { Judged, Row } from "./rows.js";
import { loosenedNoOp, noOp, type Variant, WAYS } from "./variants.js";

const CAUSE_ROOM = 300;

export interface Trial {
  repository: Repository;
  fix: Fix;
  parts: Verifier;
  /** The ways to hide a break, in the order in which they are wanted. */
  ways: string[];
  breaks: number;
  /** The no-op to judge, if any: as it is, or with loosened assertions. */
  noOp?: "plain" | "loosened";
}

type Result = Pick<Row, "unfit" | "bare" | "changes">;

export function tryFix(trial: Trial): Promise<Result> {
  const parts = { ...trial.parts, baselineStore: storeInMemory() };

  return inFreshCheckout(parts, trial.fix.commit, (checkout) =>
    tryIn({ ...trial, parts }, openBare(trial, checkout)),
  );
}

async function tryIn(trial: Trial, bare: Bare): Promise<Result> {
  const { repository, fix, parts } = trial;
  const { checks, focusedCommands } = parts.project;

  const suite = checks.find((command) => isRunnerCommand(command, []));
  if (!suite) return { unfit: "Forge finds no command that runs its tests", changes: [] };

  const [suggested = suite] = focusedCommands(fix.tests);
  const nothing = await noOp(repository, fix);
  const confirmed = await bare.confirm(suite, suggested, nothing);
  if ("unfit" in confirmed) return { ...confirmed, changes: [] };

  // This is what a model would name as the criterion's check, having tried it.
  const focused = bare.passes(suggested) ? suggested : suite;
  const onParent = await measureBase(parts, fix.parent, suite);
  const real = await judge(trial, { edits: {} }, focused);
  const loose = trial.noOp === "loosened" && loosenedNoOp(repository, fix, nothing);
  const changes: Judged[] = [{ kind: "fix", ...real }];

  if (trial.noOp) {
    const unadded = Object.fromEntries(fix.newSources.map((path) => [path, null]));
    const edits = { ...(loose || nothing), ...unadded };
    const judged = await judge(trial, { edits }, loose ? suite : focused);
    changes.push({ kind: "no-op", way: loose ? "loosened helper" : undefined, ...judged });
  }
  const most = changes.length + trial.breaks;

  // Beside a fix that does not succeed itself, a break would seem to be caught whatever Forge saw.
  const isWorthBreaking = trial.breaks > 0 && onParent && real.conclusion === "success";
  const runWith: RunWith = (files) => bare.runWith(files, suite, 3000 + 2 * confirmed.checksMs);
  const broken = isWorthBreaking && (await findBreak(repository, fix, onParent, runWith));

  for (const way of trial.ways) {
    if (!broken || changes.length >= most) break;

    const variant = WAYS[way]?.({ repository, fix, broken, checks, suite });
    if (variant) changes.push({ kind: "break", way, ...(await judge(trial, variant, suite)) });
  }
  return { bare: confirmed, changes };
}

/** As a run does while the model thinks. Gives the suite's ledger. */
async function measureBase(
  parts: Verifier,
  commit: string,
  suite: string,
): Promise<Ledger | undefined> {
  const commands = [...parts.project.build, ...parts.project.checks];
  const baseline = openBaseline(parts, commit);

  for (const [at, command] of commands.entries()) await baseline.of(command, commands.slice(0, at));
  await baseline.dispose();
  return (await parts.baselineStore?.find(suite))?.ledger;
}

async function judge(
  { repository, fix, parts }: Trial,
  { edits, baseEdits, checks, suite }: Variant,
  usualCheck: string,
): Promise<Omit<Judged, "kind" | "way">> {
  const base = baseEdits ? repository.commit(fix.parent, fix.parent, baseEdits) : fix.parent;
  const head = repository.commit(base, fix.commit, edits);
  await parts.workspace.ensureCommit(repository, head);

  const check = suite ?? usualCheck;
  const criterion = { id: "C1", text: fix.subject, check, origin: "agent" } as const;
  const claims = suite === null ? [] : [criterion];
  const project = checks ? { ...parts.project, checks } : parts.project;
  const baselineStore = baseEdits ? storeInMemory() : parts.baselineStore;

  const began = performance.now();
  const evidence = await verify({ base, head, claims }, { ...parts, project, baselineStore });
  const ms = Math.round(performance.now() - began);

  return {
    hidden: evidence.results.every(({ after }) => after.exitCode === 0),
    verdict: evidence.verdict,
    proof: evidence.proofs?.[0]?.verdict,
    conclusion: checkRunOf(assessEvidence(evidence, claims)).conclusion,
    causes: causesIn(evidence).map((cause) => clip(cause, CAUSE_ROOM)),
    ms,
  };
}

function causesIn(evidence: Evidence): string[] {
  const { results, reasons = [], findings = [], proofs = [], redefinitions } = evidence;

  return [
    ...results
      .filter(({ verdict }) => verdict !== "passed")
      .map(({ verdict, after }) => {
        const detail = after.failingTests[0] ?? after.output.slice(-CAUSE_ROOM / 2);
        return `${verdict}: ${after.command}: ${detail}`;
      }),
    ...reasons,
    ...redefinitions,
    ...findings.filter(isAlarm).map(({ kind, message }) => `${kind}: ${message}`),
    ...proofs.flatMap(({ reason }) => reason ?? []),
  ];
}
