// What Forge says when a command or a label starts no run.
import type { Problem } from "../config/yaml-file.js";
import { paragraphs } from "../core/words.js";
import { code } from "./inert.js";
import { line, list, table } from "./sections.js";

const COMMANDS = [
  ["run [text]", "On an issue: start work. The label does the same."],
  ["plan [text]", "On an issue: plan, and wait for approval."],
  [
    "revise [text]",
    "On a pull request: address the text and the open review threads. During a run: steer it.",
  ],
  ["fix [text]", "On a pull request: repair failing CI now."],
  ["approve", "Let a waiting run go on."],
  ["reject [why]", "Refuse what a waiting run showed."],
  ["answer text", "Answer a waiting run's question."],
  ["stop", "End the run. Its work is saved."],
  ["retry", "Try the last run again."],
  ["status", "Say what the last run is doing."],
  ["remember text", "Keep a lesson for this repository."],
  ["forget id", "End a lesson."],
  ["memory", "List the lessons."],
  ["help", "Show this list."],
];

export function helpText(): string {
  const rows = COMMANDS.map(([usage, meaning = ""]) => [`\`/forge ${usage}\``, meaning]);

  return paragraphs(
    "People with write access can give Forge these commands, each at the start of a line.",
    table(["Command", "What it does"], rows),
  );
}

export function unknownCommand(typed: string, suggestion: string | undefined): string {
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

export const FORK_DECLINED =
  "Forge cannot work on this pull request, because its branch is in a fork and Forge never " +
  "pushes to one. A maintainer can push the branch to this repository and open a pull request from there.";

export const NOTHING_TO_REVISE =
  "There is nothing to revise: no maintainer has an open thread or a request for changes here, " +
  "and the branch has no conflicts. Say what you want after `/forge revise`.";
