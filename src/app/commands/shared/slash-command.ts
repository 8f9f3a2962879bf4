import { type Dispatch, reply } from "../../dispatch/context.js";
import type { CommandName } from "../../intake/command.js";
import type { CommandTrigger, FrozenIssue } from "../../intake/trigger.js";

/** A command from a sender whose write access has been checked. */
export type Commanded = Dispatch<CommandTrigger>;

/** `text` is the rest of the comment. A delivery can come twice, so acting must be safe to repeat. */
type Act<More extends unknown[] = []> = (
  dispatch: Commanded,
  text: string,
  ...more: More
) => Promise<void>;

/** `instead` names the command to suggest to someone who gives this one in the wrong place. */
type Handler =
  | { where: "anywhere"; act: Act }
  | { where: "issue"; instead: string; act: Act<[issue: FrozenIssue]> }
  | { where: "pull"; instead: string; act: Act };

export type SlashCommand = Handler & {
  /** The word after `/forge`, in lower case. Deliveries are stored with it. */
  name: CommandName;
  /** What follows the name in `/forge help`, such as `[text]`. */
  usage: string;
  help: string;
  /** Whether its name is only the first word of a sentence, as in `/forge update the docs`. */
  beginsSentence?(text: string, where: "issue" | "pull"): boolean;
};

/** Carries the command out, if it applies where it was given. */
export function obey(command: SlashCommand, dispatch: Commanded, text: string): Promise<void> {
  const { issue } = dispatch.trigger;
  const redirect = (lead: string, instead: string): Promise<void> =>
    reply(dispatch, `${lead}, use \`/forge ${instead}\`.`);

  switch (command.where) {
    case "anywhere":
      return command.act(dispatch, text);
    case "issue":
      return issue
        ? command.act(dispatch, text, issue)
        : redirect("That command is for issues. On a pull request", command.instead);
    case "pull":
      return issue
        ? redirect("That command is for pull requests. On an issue", command.instead)
        : command.act(dispatch, text);
  }
}
