import {
  type Annotation,
  type Check,
  type Failure,
  type Hold,
  keyOf,
} from "../../../../domain/ci-check.js";
import { clip, keepEnds } from "../../../../text/truncate.js";
import { joinFingerprints, marksOf, normalise } from "./fingerprint.js";
import { type Circumstances, holdOf } from "./holds.js";
import type { InfrastructureCause } from "./infrastructure.js";
import type { FailedStep } from "./job-log.js";
import { type Redact, scanText } from "./output.js";

const MOST_ANNOTATIONS = 30;
const OUTPUT_ROOM = 4000;

/** All that could be learned about one failed check. Its texts are redacted. */
export interface CheckEvidence extends Failure {
  check: Check;
  /** Absent when there is no log, or it has expired. */
  step: FailedStep | undefined;
  annotations: string[];
  output: string;
  infrastructure: InfrastructureCause | undefined;
  hold: Hold | undefined;
}

export function evidenceOf(
  check: Check,
  step: FailedStep | undefined,
  annotations: readonly Annotation[],
  redact: Redact,
  circumstances: Circumstances = {},
): CheckEvidence {
  const telling = annotations.filter(({ message }) => normalise(message));
  const notes = telling.map(({ path, line, message }) => redact(`${path}:${line}: ${message}`));
  const words = [check.output, ...telling.map((it) => it.message)].join("\n");
  const said = scanText(words, redact);

  const logged = step?.fingerprint ?? { tests: [], errors: [] };
  const stated = joinFingerprints([said.fingerprint, { tests: [], errors: notes.map(normalise) }]);
  const ending = { tests: [], errors: step?.ending ?? [] };
  const fingerprint = [logged, stated].find((it) => marksOf(it).length > 0) ?? ending;

  const ownFault = step?.ownFault || said.ownFault;
  const outage = step?.infrastructure ?? (logged.tests.length ? undefined : said.infrastructure);
  const infrastructure = ownFault || check.timedOut ? undefined : outage;

  // GitHub puts its own annotations on ".github".
  const inCode = ownFault || telling.some(({ path }) => path && !path.startsWith(".github"));

  return {
    check,
    key: keyOf(check),
    name: clip(redact(check.name), 200),
    url: check.url,
    fingerprint: joinFingerprints([fingerprint]),
    step,
    annotations: notes.slice(0, MOST_ANNOTATIONS).map((note) => clip(note, 500)),
    output: keepEnds(redact(check.output), OUTPUT_ROOM),
    infrastructure,
    hold: inCode || infrastructure ? undefined : holdOf(check, step, words, circumstances),
  };
}

export function failureOf({ key, name, url, fingerprint }: Failure): Failure {
  return { key, name, url, fingerprint };
}
