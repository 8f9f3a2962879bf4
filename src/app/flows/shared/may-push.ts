import type { PullRequest } from "../../../github/pulls.js";
import { type Dispatch, reply } from "../../dispatch/context.js";

const FORK_DECLINED =
  "Forge cannot work on this pull request, because its branch is in a fork and Forge never " +
  "pushes to one. `/forge verify` works here: it runs the checks, and says what the tests prove. " +
  "For more, a maintainer can push the branch to this repository and open a pull request from there.";

/** Why Forge may not push to this pull request's branch, if so. */
export function whyNoPush({ trigger }: Dispatch, pull: PullRequest): string | undefined {
  if (pull.fromFork) return FORK_DECLINED;
  if (!pull.open) return leftAlone(pull);

  return pull.head === trigger.repository.defaultBranch
    ? "This pull request's head is the default branch, and Forge never pushes to that."
    : undefined;
}

export function leftAlone({ merged }: PullRequest): string {
  return `This pull request is ${merged ? "merged" : "closed"}, so Forge leaves it alone.`;
}

/** Where Forge may not push, it says why. A fork stays one, so each command is told there once. */
export async function mayPush(dispatch: Dispatch, pull: PullRequest): Promise<boolean> {
  const why = whyNoPush(dispatch, pull);
  if (!why) return true;

  const { trigger } = dispatch;
  const asked = trigger.type === "command" ? trigger.command.name : trigger.type;
  await reply(dispatch, why, pull.fromFork ? `fork/${asked}` : undefined);
  return false;
}
