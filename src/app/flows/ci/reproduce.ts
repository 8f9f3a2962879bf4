import type { CommandRecord } from "../../../domain/evidence.js";
import type { Reproduction } from "../../../domain/reproduction.js";
import type { WorkingSession } from "../../../engine/session/session.js";
import { freshCheckout } from "../../../project/checkouts.js";
import { measure, measureUntilFailure } from "../../../project/command.js";
import type { Target } from "../../shared/repair.js";
import { marksOf, overlaps } from "./diagnosis/fingerprint.js";
import { scanText } from "./diagnosis/output.js";

const MOST_TRIES = 5;

/** Runs each failing step's command on the start commit, once per run and before the model's turn. */
export async function reproduce(
  session: WorkingSession,
  targets: readonly Target[],
): Promise<void> {
  const { recorder } = session;

  for (const [index, target] of targets.entries()) {
    const { criterion, command, obstacle = "too many checks failed to try them all" } = target;
    if (recorder.state.reproductions.some((it) => it.criterion === criterion)) continue;

    const record = command && index < MOST_TRIES && (await runAtStart(session, command));
    const reproduction: Reproduction = record
      ? { criterion, result: compare(session, target, record), record }
      : { criterion, result: "not_run", obstacle };

    await recorder.record({ type: "reproduction_tried", reproduction });
  }
}

/** The command comes from a log, so it gets what the model's commands get: a sandbox, offline. */
async function runAtStart(session: WorkingSession, command: string): Promise<CommandRecord> {
  const { recorder, project } = session;
  const checkout = await freshCheckout(session, recorder.state.start.commit);

  try {
    const position = project.build.indexOf(command);
    const earlier = position < 0 ? project.build : project.build.slice(0, position);

    await measureUntilFailure(session, checkout, earlier);
    return await measure(session, checkout, command);
  } finally {
    await checkout.dispose();
  }
}

/** A command that fails for want of a tool or the network has not reproduced anything. */
function compare(
  { redact }: WorkingSession,
  { fingerprint, exitCode }: Target,
  record: CommandRecord,
): Reproduction["result"] {
  if (record.status === "passed") return "passed";

  const seen = scanText(record.output, redact);
  const here = {
    tests: [...seen.fingerprint.tests, ...record.failingTests],
    errors: [...seen.fingerprint.errors, ...(marksOf(seen.fingerprint).length ? [] : seen.ending)],
  };

  const bothSilent = marksOf(here).length === 0 && marksOf(fingerprint).length === 0;
  const alike = bothSilent ? record.exitCode === exitCode : overlaps(fingerprint, here);
  return alike ? "reproduced" : "failed_otherwise";
}
