import { paragraphs } from "../../text/words.js";
import { reply } from "../dispatch/context.js";
import { table } from "../report/sections.js";
import type { SlashCommand } from "./shared/slash-command.js";

/** It is handed the other commands, because the table that holds them holds this one too. */
export function helpFor(others: readonly SlashCommand[]): SlashCommand {
  const help: SlashCommand = {
    name: "help",
    usage: "",
    help: "Show this list.",
    where: "anywhere",
    beginsSentence: (text) => /^(?:me|us) \S+ \S/i.test(text),
    act: (dispatch) => reply(dispatch, helpText([...others, help])),
  };
  return help;
}

export function helpText(commands: readonly SlashCommand[]): string {
  const rows = commands.map(({ name, usage, help }) => {
    const form = usage ? `${name} ${usage}` : name;
    return [`\`/forge ${form}\``, help];
  });

  return paragraphs(
    "People with write access can give Forge these commands, each at the start of a line.",
    table(["Command", "What it does"], rows),
  );
}
