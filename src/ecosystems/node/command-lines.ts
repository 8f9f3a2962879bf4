import type { CommandLines, ScriptFormat } from "../shared/command-lines.js";
import { parseManifest, scriptsRunBy } from "./manifest.js";

const RUNS_SCRIPT = /^(?:npm (?=test$|run )|pnpm |yarn )(?:run )?([\w:.-]+)$/;

const packageScripts: ScriptFormat = {
  fileName: "package.json",
  read: (file) => parseManifest(file)?.scripts,
  write: (file, scripts) => Buffer.from(JSON.stringify({ ...parseManifest(file), scripts })),
  reachedBy: scriptsRunBy,
  calledBy(step) {
    const name = RUNS_SCRIPT.exec(step)?.[1];
    return name ? [`pre${name}`, name, `post${name}`] : [];
  },
  scene: ['PATH="$PWD/node_modules/.bin:$PATH"'],
};

export const commandLines: CommandLines = {
  runners: [
    /^(?:vitest|jest|mocha|_mocha|ava|tap|tape)(?: |$)/,
    /^(?:node|tsx)(?: (?:--import|--require|--loader|-r) \S+| --\S+)* --test(?: |$)/,
  ],
  launchers: [
    /^(?:npx|npm exec|pnpm(?: exec)?|yarn(?: exec| run)?)(?: (?:--|--no-install|--no|--offline|--no-sync|--frozen|--locked))* /,
  ],
  toolFolders: [/^(?:\.\.?\/)*node_modules\/\.bin\//],
  testScripts: [
    /^(?:npm|pnpm|yarn)(?: (?:-w|--workspace|--filter|-F|--prefix|-C|--dir|--cwd|workspace) \S+| -\S+)* (?:run )?(?:test[\w:-]*|t)(?: |$)/,
  ],
  preparations: [],

  redirectingVariables: [/^(?:NODE_OPTIONS|npm_config_\w+)=/i],
  codeArguments: [
    /(?:^|=)data:/,
    /^--?(?:eval|print|call|script-shell|node-options|shell-mode)(?:=|$)/,
  ],
  codeLines: [/^(?:node|tsx) (?:\S+ )*-(?:e|p|pe)(?: |$)/],

  proofVariables: [],
  definingFiles: [{ path: ".npmrc", commands: /\bnpm\b/ }],
  scripts: [packageScripts],
};
