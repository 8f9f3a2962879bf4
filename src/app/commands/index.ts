import { answer } from "./answer.js";
import { approve } from "./approve.js";
import { ask } from "./ask.js";
import { fix } from "./fix.js";
import { forget } from "./forget.js";
import { helpFor } from "./help.js";
import { memory } from "./memory.js";
import { plan } from "./plan.js";
import { reject } from "./reject.js";
import { remember } from "./remember.js";
import { retry } from "./retry.js";
import { revise } from "./revise.js";
import { run } from "./run.js";
import type { SlashCommand } from "./shared/slash-command.js";
import { status } from "./status.js";
import { stop } from "./stop.js";
import { update } from "./update.js";
import { review, verify } from "./verify.js";

const ACTIONS = [
  run,
  plan,
  revise,
  fix,
  update,
  ask,
  verify,
  review,
  approve,
  reject,
  answer,
  stop,
  retry,
  status,
  remember,
  forget,
  memory,
];

/** Every slash command, in the order of `/forge help`. */
export const COMMANDS: readonly SlashCommand[] = [...ACTIONS, helpFor(ACTIONS)];

export function commandNamed(name: string): SlashCommand | undefined {
  return COMMANDS.find((command) => command.name === name);
}
