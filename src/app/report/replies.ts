// What Forge says when a command or a label starts no run.
import type { Problem } from "../../config/yaml-file.js";
import { paragraphs } from "../../text/words.js";
import { code } from "./inert.js";
import { line, list } from "./sections.js";

export function unknownCommand(typed: string, suggestion?: string): string {
  const hint = suggestion ? ` Did you mean \`/forge ${suggestion}\`?` : "";
  return `Forge has no command ${code(typed)}.${hint} \`/forge help\` lists them all.`;
}

export function configProblems(path: string, problems: readonly Problem[]): string {
  const describe = ({ key, line: number, message }: Problem): string =>
    `line ${number}${key ? `, ${code(key)}` : ""}: ${line(message)}`;

  return paragraphs(
    `Forge did not start, because ${code(path)} on the default branch needs mending:`,
    list(problems.map(describe)),
    "Then ask again, with the label or the command.",
  );
}

export const NO_WRITE_ACCESS =
  "Forge takes orders only from people with write access to this repository. " +
  "A maintainer can ask for this instead.";

export const PAUSED =
  "Forge is paused in this repository: `.github/forge.yml` says `enabled: false`.";
