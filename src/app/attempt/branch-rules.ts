// A ruleset that will refuse the push is met before the work is paid for, not after.
import { RE2JS } from "re2js";
import { type BranchRule, listBranchRules, mayBypass } from "../../github/branch-rules.js";
import { code } from "../report/inert.js";
import type { Attempt } from "./attempt.js";
import { CannotContinue } from "./cannot-continue.js";

/** The push that a run means to make. */
export interface PlannedPush {
  branch: string;
  creates: boolean;
  signed: boolean;
}

const BYPASS = "add the App to the ruleset's bypass list";
const OTHER_NAME = "Set `branch_prefix` in `.github/forge.yml` to names that it allows";

export async function requirePushAllowed(
  { client, run, request }: Attempt,
  { creates }: Pick<PlannedPush, "creates">,
): Promise<void> {
  const push = { branch: run.branch, creates, signed: request.config.commits.signed };

  for (const rule of await listBranchRules(client, run.branch)) {
    const obstacle = obstacleIn(rule, push);
    if (obstacle && !(await mayBypass(client, rule))) {
      throw new CannotContinue(`A ruleset for ${code(run.branch)} ${obstacle}, or ${BYPASS}.`);
    }
  }
}

/** What the rule does to the push, and the first remedy. Only for a rule that is sure to refuse it. */
function obstacleIn(rule: BranchRule, push: PlannedPush): string | undefined {
  const { creates } = push;
  const remedy = creates ? OTHER_NAME : "Leave this branch out of it";

  switch (rule.type) {
    case "required_signatures":
      return push.signed
        ? undefined
        : "requires signed commits. Set `commits.signed` to `true` in `.github/forge.yml`";
    case "creation":
      return creates ? `forbids creating that branch. ${remedy}` : undefined;
    case "branch_name_pattern":
      return creates && !allowsName(rule, push.branch) ? `forbids that name. ${remedy}` : undefined;
    case "update":
    case "pull_request":
    case "merge_queue":
      return creates ? undefined : `forbids pushing to it directly. ${remedy}`;
    case "required_status_checks":
      return creates && rule.parameters?.do_not_enforce_on_create
        ? undefined
        : `takes only commits that have passed checks elsewhere. ${remedy}`;
    default:
      return undefined;
  }
}

function allowsName({ parameters = {} }: BranchRule, name: string): boolean {
  const { operator, pattern = "", negate = false } = parameters;

  switch (operator) {
    case "starts_with":
      return name.startsWith(pattern) !== negate;
    case "ends_with":
      return name.endsWith(pattern) !== negate;
    case "contains":
      return name.includes(pattern) !== negate;
    case "regex":
      return RE2JS.compile(pattern).matcher(name).find() !== negate;
    default:
      return true;
  }
}
