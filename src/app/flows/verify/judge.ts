import { beforeForge } from "../../../domain/before-forge.js";
import type { Evidence } from "../../../domain/evidence.js";
import { verifyAnyonesChange } from "../../../proof/anyones-change.js";
import { startBaseline } from "../../../proof/kept-baseline.js";
import { prepareParts, type Verifier } from "../../../proof/parts.js";
import { storedMemory } from "../../../store/queries/lessons-search.js";
import type { Started } from "../../attempt/attempt.js";
import type { Verification } from "../../report/verification.js";
import type { Verified } from "../../shared/request.js";
import { brokenLessons } from "./lessons.js";

/** Set-up, which has network, runs on the merge base: on none of the pull request's code. */
export async function judge(started: Started, verifies: Verified): Promise<Verification> {
  const { request, recorder, workspace, redactor, signal } = started;
  const { config } = request;
  const { start, evidence: known } = recorder.state;
  if (known) return { ok: true, evidence: known };

  const base = beforeForge(start);
  const trusted = mayShare(started, verifies);
  const ready = await prepareParts({
    workspace,
    commit: base,
    config,
    trusted,
    redact: (text) => redactor.redact(text),
    signal,
    onStart: (commands) => recorder.record({ type: "setup_started", commands }),
    onFinish: (commands) => recorder.record({ type: "setup_finished", commands }),
  });
  if (!ready.ok) return ready;

  await recorder.record({ type: "verification_started", commit: start.commit });
  const baselineStore = startBaseline({ ...ready.parts, config }, base, trusted);
  const evidence = await measure(started, { ...ready.parts, baselineStore }).finally(
    baselineStore.stop,
  );

  await recorder.record({ type: "verification_finished", evidence });
  return { ok: true, evidence };
}

/** Whether later runs may have the base's dependencies and results from this one. */
function mayShare({ request, recorder }: Started, { fork, limited }: Verified): boolean {
  const { start } = recorder.state;
  const isDefaultTip =
    request.base === request.repository.defaultBranch && beforeForge(start) === start.rulesCommit;

  return isDefaultTip && !fork && !limited;
}

async function measure(started: Started, parts: Verifier): Promise<Evidence> {
  const { store, run, request, recorder, workspace } = started;
  const { start } = recorder.state;
  const [base, head] = [beforeForge(start), start.commit];

  const deadline = Date.now() + request.config.budget.minutes * 60_000;
  const evidence = await verifyAnyonesChange({ base, head, deadline }, parts);

  const lessons = await storedMemory(store.db, run.repositoryId).enforced();
  const changes = lessons.length > 0 ? await workspace.history.inspect(base, head) : [];
  return {
    ...evidence,
    findings: [...(evidence.findings ?? []), ...brokenLessons(changes, lessons)],
  };
}
