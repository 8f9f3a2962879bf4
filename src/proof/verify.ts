import type { StepNotRun } from "../domain/ci-step.js";
import { type Evidence, type Finding, isAlarm, isAuthors } from "../domain/evidence.js";
import { asBrokenTool } from "../project/broken-tools.js";
import { onlyLooksForChanges } from "../project/ci/work.js";
import { listSome } from "../text/words.js";
import { accountForTests } from "./accounting.js";
import { type Baseline, openBaseline } from "./baseline.js";
import { type Bench, changeFrom, openBench, type Subject, withEarlierRounds } from "./bench.js";
import { blindSpots } from "./blind-spots.js";
import { type CheckPlan, planChecks } from "./check-plan.js";
import { type Checked, runChecks, type Trial } from "./checks.js";
import { rewrittenFiles, weakeningsBetween } from "./findings.js";
import type { Weakening } from "./guard/weakenings.js";
import { beginHeadStart } from "./head-start.js";
import type { Verifier } from "./parts.js";
import { prove, withoutProof } from "./prove.js";
import { renamedPackages } from "./renamed-packages.js";
import { originOf, type VerifyRequest } from "./request.js";
import { pathsWith } from "./roles.js";

const OUT_OF_BUDGET = "The run's time ran out (budget.minutes) before verification was done.";
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** What is known from the two commits alone. */
interface Case {
  request: VerifyRequest;
  subject: Subject;
  plan: CheckPlan;
  weakenings: Weakening[];
}

type Gathered = Omit<Evidence, "commit" | "verdict" | "results" | "redefinitions">;

/** Judges the head against the base by the rules of proof, which docs/evidence.md sets out. */
export async function verify(request: VerifyRequest, parts: Verifier): Promise<Evidence> {
  const known = await readCase(request, parts);
  const { subject, plan, weakenings } = known;
  const checked: Checked[] = [];

  const work = (timed: Verifier): Promise<Gathered> =>
    tidily(timed, (it) => gather(known, it, checked));
  const gathered = (await before(request.deadline, parts, work)) ?? {
    reasons: [OUT_OF_BUDGET],
    proofs: withoutProof(checked, "the run's time ran out"),
  };
  const findings = [
    ...weakenings,
    ...rewrittenFiles(subject, checked),
    ...(gathered.findings ?? []),
  ];
  const verdict = verdictOf(checked, gathered.reasons ?? []);

  return {
    ...gathered,
    commit: request.head,
    verdict,
    reasons: verdict === "not_verified" ? gathered.reasons?.map(parts.redact) : undefined,
    results: checked.map(({ result }) => result),
    redefinitions: plan.redefined.notices,
    stepsNotRun: [...(gathered.stepsNotRun ?? []), ...parts.project.stepsNotRun],
    productChanged: pathsWith(subject.roles, "product").length > 0,
    findings: findings.map((finding) => stated(finding, parts)),
  };
}

async function readCase(request: VerifyRequest, parts: Verifier): Promise<Case> {
  const { head, merge, asked = "" } = request;
  const { history } = parts.workspace;

  const subject: Subject = {
    ...(await changeFrom(parts, merge?.tree ?? request.base, head)),
    parent: request.base,
    origin: await history.treeOf(originOf(request)),
    conflicts: merge?.conflicts ?? [],
  };
  const plan = await planChecks(parts, request, subject);
  const weakenings = await weakeningsBetween(history, subject.base, head, asked);

  return { request, subject, plan, weakenings };
}

/** Undefined when the deadline cuts the work short. */
async function before<Result>(
  deadline: number | undefined,
  parts: Verifier,
  work: (verifier: Verifier) => Promise<Result>,
): Promise<Result | undefined> {
  if (deadline === undefined) return work(parts);
  if (deadline <= Date.now()) return undefined;

  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(), Math.min(deadline - Date.now(), LONGEST_TIMER_MS));

  try {
    return await work({ ...parts, signal: AbortSignal.any([parts.signal, clock.signal]) });
  } catch (error) {
    if (parts.signal.aborted || !clock.signal.aborted) throw error;
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

/** Deleting a copy of the dependencies can take longer than a test, so the next step goes ahead. */
async function tidily(
  parts: Verifier,
  work: (it: Verifier) => Promise<Gathered>,
): Promise<Gathered> {
  const disposals: Promise<PromiseSettledResult<void>[]>[] = [];

  try {
    return await work({
      ...parts,
      discard: (it) => disposals.push(Promise.allSettled([it.dispose()])),
    });
  } finally {
    await Promise.all(disposals);
  }
}

async function gather(known: Case, verifier: Verifier, checked: Checked[]): Promise<Gathered> {
  const { request, subject, plan, weakenings } = known;
  const whole =
    subject.base === subject.origin
      ? subject
      : await changeFrom(verifier, subject.origin, subject.commit);
  const renamed = await renamedPackages(verifier.workspace.history, whole);
  const baseline = openBaseline(verifier, originOf(request), renamed);
  const isBaseline = subject.origin === (await verifier.workspace.history.treeOf(subject.commit));

  const { commit } = subject;
  const beside = await beginHeadStart(verifier, subject, request, plan);

  try {
    await runAllChecks({ verifier, baseline, commit, isBaseline, checked, beside }, plan);
    if (checked.some(({ result }) => result.verdict === "failed")) {
      return { proofs: withoutProof(checked, "another check fails") };
    }

    const stepsNotRun = await takeOutBrokenTools(verifier, checked);
    const bench = openBench(verifier, subject, beside.once);
    const { reasons, ...account } = await accountForTests(bench, baseline, checked, weakenings);
    const rewritten = rewrittenFiles(subject, checked).filter(isAlarm);

    return {
      ...account,
      stepsNotRun,
      reasons: [
        ...plan.gaps,
        ...blindSpots(subject, checked),
        ...notAsCommitted(rewritten),
        ...reasons,
      ],
      ...(rewritten.length > 0
        ? { proofs: withoutProof(checked, "a command rewrites tracked files") }
        : await prove(bench, request, checked, plan.byRunner)),
      overAllRounds: await alarmsOverAllRounds(bench, baseline, checked),
    };
  } finally {
    await Promise.all([beside.stop(), baseline.dispose()]);
  }
}

/** A linter that cannot run on this machine is no check, so its crash is no old failure. */
async function takeOutBrokenTools(verifier: Verifier, checked: Checked[]): Promise<StepNotRun[]> {
  const steps: StepNotRun[] = [];

  for (const one of checked.filter(({ result }) => result.verdict === "already_failing")) {
    const { before, criteria } = one.result;
    const step = before && criteria.length === 0 && (await asBrokenTool(verifier, before));
    if (!step) continue;

    steps.push(step);
    checked.splice(checked.indexOf(one), 1);
  }
  return steps;
}

/** Undefined in a first round, and where Forge could not see enough to clear anything. */
async function alarmsOverAllRounds(
  bench: Bench,
  baseline: Baseline,
  checked: readonly Checked[],
): Promise<Evidence["overAllRounds"]> {
  const { verifier, base, origin, commit } = bench;
  if (base === origin) return undefined;

  const weakenings = await weakeningsBetween(verifier.workspace.history, origin, commit, "");
  const whole = await withEarlierRounds(bench, origin);
  const { findings, reasons } = await accountForTests(whole, baseline, checked, weakenings);
  if (reasons.length > 0) return undefined;

  return [...weakenings, ...findings].filter(isAlarm).map(({ kind, path }) => ({ kind, path }));
}

async function runAllChecks(trial: Trial, { planned, redefined }: CheckPlan): Promise<void> {
  const { baselineStore, signal, project } = trial.verifier;
  const own = planned.filter((it) => !isAuthors(it)).map(({ command }) => command);

  await baselineStore?.settle?.(own, signal);
  await runChecks(trial, planned);
  if (redefined.commands.length === 0) return;

  // A check that the change redefines must also pass as it was defined before.
  // One that looks for changed files would only find the earlier definitions.
  const checks = planned.filter((it) => it.role === "check" && !onlyLooksForChanges(it.command));
  await runChecks(
    { ...trial, overlay: redefined.originals },
    checks.map(({ command }) => ({ command, role: "original", criteria: [] })),
    project.build,
  );
}

function notAsCommitted(rewritten: readonly Finding[]): string[] {
  const paths = rewritten.flatMap(({ path }) => path ?? []);
  if (paths.length === 0) return [];

  return [`The checks rewrite ${listSome(paths)}. Commit these files as the checks leave them.`];
}

function verdictOf(checked: readonly Checked[], reasons: readonly string[]): Evidence["verdict"] {
  const results = checked.map(({ result }) => result);

  if (results.some(({ verdict }) => verdict === "failed")) return "failing";
  if (reasons.length > 0) return "not_verified";
  if (results.some(({ verdict }) => verdict === "already_failing")) return "no_new_failures";

  return results.some(({ role }) => role === "check") ? "verified" : "unchecked";
}

function stated(
  { kind, path, line, message, remark, expected }: Finding,
  parts: Verifier,
): Finding {
  return { kind, path, line, message: parts.redact(message), remark, expected };
}
