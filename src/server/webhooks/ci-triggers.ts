import type { EmitterWebhookEvent } from "@octokit/webhooks";
import type { CiHint } from "../../app/intake/ci-triggers.js";
import { repositoryOf } from "./triggers.js";

export const CI_EVENTS = [
  "check_run.completed",
  "check_suite.completed",
  "check_run.rerequested",
  "check_suite.rerequested",
  "workflow_run.completed",
  "status",
] as const;

export type CiEvent = EmitterWebhookEvent<(typeof CI_EVENTS)[number]>;

/** A job that reaches its time limit is "cancelled" too. */
const FAILURES = [
  "failure",
  "timed_out",
  "error",
  "cancelled",
  "action_required",
  "startup_failure",
];

/** One failure arrives as several of these, and none of them says that all CI is done. */
export function hintOf(event: CiEvent): CiHint | undefined {
  const repository = repositoryOf(event);
  if (!repository) return undefined;

  const { sha, result, app } = subjectOf(event);
  const hint = { type: "ci_hint", repository, sha, app } as const;

  return "action" in event.payload && event.payload.action === "rerequested"
    ? { ...hint, failed: false, rerequested: true, sender: event.payload.sender?.login }
    : { ...hint, failed: FAILURES.includes(result ?? "") };
}

function subjectOf({ name, payload }: CiEvent): {
  sha: string;
  result: string | null;
  app?: string;
} {
  switch (name) {
    case "check_run": {
      const { head_sha, conclusion, app } = payload.check_run;
      return { sha: head_sha, result: conclusion, app: app?.slug };
    }
    case "check_suite": {
      const { head_sha, conclusion, app } = payload.check_suite;
      return { sha: head_sha, result: conclusion, app: app?.slug };
    }
    case "workflow_run":
      return { sha: payload.workflow_run.head_sha, result: payload.workflow_run.conclusion };
    case "status":
      return { sha: payload.sha, result: payload.state };
  }
}
