import { paragraphs } from "../../text/words.js";
import { lessonsApplied } from "../memory/for-run.js";
import { type PullFacts, type PullReport, pullReport } from "../report/pull-request.js";
import type { Services } from "../shared/services.js";

/** Redacted before it is stored, because a later edit tells people's lines from Forge's by it. */
export function redactedReport({ redactor }: Services, facts: PullFacts): PullReport {
  const lessons = lessonsApplied(facts.rounds);
  const { summary, proof } = pullReport({ ...facts, room: facts.room - lessons.length - 2 });

  return { summary: redactor.redact(paragraphs(summary, lessons)), proof: redactor.redact(proof) };
}
