import type { EmitterWebhookEvent } from "@octokit/webhooks";
import type { CiHint } from "../intake/ci/triggers.js";
import { repositoryOf } from "./triggers.js";

export const CI_EVENTS = [
  "check_run.completed",
  "check_suite.completed",
  "workflow_run.completed",
  "status",
] as const;

export type CiEvent = EmitterWebhookEvent<(typeof CI_EVENTS)[number]>;

const FAILURES = ["failure", "timed_out", "error"];

/** One failure arrives as several of these, and none of them says that all CI is done. */
export function hintOf(event: CiEvent): CiHint | undefined {
  const repository = repositoryOf(event);
  if (!repository) return undefined;

  const { sha, result, app } = subjectOf(event);
  return { type: "ci_hint", repository, sha, failed: FAILURES.includes(result ?? ""), app };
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
