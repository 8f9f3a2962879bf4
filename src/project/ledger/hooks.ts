// Puts the runners' hooks in a command's way. They live in its temporary folder, never the checkout.
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { ECOSYSTEMS } from "../../ecosystems/index.js";

const ASSETS = new URL("../../../assets/runners/", import.meta.url);
const HOOKS = ECOSYSTEMS.flatMap(({ reporting }) => reporting.hooks ?? []);

/** The installer, and then each file's path and text. */
const ARGUMENTS = [
  readFileSync(new URL("install.sh", ASSETS), "utf8"),
  HOOKS.flatMap(({ folder, wrapped }) => wrapped.map((it) => `${folder}/bin/${it}`)).join(" "),
  ...["shared", ...HOOKS.map(({ folder }) => folder)].flatMap(filesIn),
];

export interface Hooks {
  /** Goes before the command, on its line, so that the shell's messages keep their numbers. */
  install: string;
  /** For the script that starts with `install`. */
  args: readonly string[];
  /** A shell word for the folder in which the hooks write. */
  reports: string;
}

export function newHooks(): Hooks {
  // Stack traces and coverage tools take what is in node_modules for no part of the project.
  const folder = `"$TMPDIR/.forge-${randomBytes(4).toString("hex")}/node_modules"`;

  return {
    install: `forge_hooks=${folder}; eval "$1"; `,
    args: ARGUMENTS,
    reports: `${folder}/reports`,
  };
}

function filesIn(folder: string): string[] {
  return readdirSync(new URL(folder, ASSETS), { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => `${folder}/${name}`)
    .flatMap((path) => [path, readFileSync(new URL(path, ASSETS), "utf8")]);
}
