import { evidenceOf } from "../../../../../src/app/flows/ci/diagnosis/evidence.js";
import { readJobLog } from "../../../../../src/app/flows/ci/diagnosis/job-log.js";
import { createRedactor } from "../../../../../src/text/redact.js";
import { actionsLog } from "../../../../support/github/ci/runner.js";

export const SECRET = "a-known-secret-value";
export const { redact } = createRedactor([SECRET]);

export const tap = (...names) =>
  ["TAP version 13", ...names.map((name) => `not ok 1 - ${name}`)].join("\n");

export const stepOf = (output, command = "npm test") =>
  readJobLog([actionsLog({ command, output })], redact);

/** A failed Actions job, or with `attempt: 0` another App's check, which has no log. */
export async function failure(output, { name = "test", attempt = 1, command, url } = {}) {
  const check = { id: name, source: "CI", name, state: "failed", url, hasAnnotations: false };
  if (attempt === 0) return evidenceOf({ ...check, output }, undefined, [], redact);

  const job = { ...check, output: "", workflowRun: { id: "1", attempt } };
  return evidenceOf(job, await stepOf(output, command), [], redact);
}
