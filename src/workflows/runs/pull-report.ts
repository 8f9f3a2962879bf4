import { type PullFacts, type PullReport, pullReport } from "../../report/pull-request.js";
import type { Services } from "../services.js";

/** Redacted before it is stored, because a later edit tells people's lines from Forge's by it. */
export function redactedReport({ redactor }: Services, facts: PullFacts): PullReport {
  const { summary, proof } = pullReport(facts);
  return { summary: redactor.redact(summary), proof: redactor.redact(proof) };
}
