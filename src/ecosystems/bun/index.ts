// Bun installs and runs what is otherwise a Node package, so the language's parts are Node's.
import { insteadOfFetch } from "../node/dependencies.js";
import { defineEcosystem } from "../shared/define.js";
import type { Ecosystem } from "../shared/ecosystem.js";
import { bunTestParser } from "./bun-test.js";
import { detectBun, LOCKFILES } from "./detect.js";

export const bun: Ecosystem = defineEcosystem({
  name: "bun",
  detect: detectBun,
  replaces: ["node"],
  files: {
    testLibraries: [/^bun:test$/],
    runnerSettings: [/(?:^|\/)bunfig\.toml$/],
  },
  dependencies: {
    manifests: [/(?:^|\/)package\.json$/],
    lockfiles: LOCKFILES,
    settings: [/(?:^|\/)bunfig\.toml$/],
    update({ dir }, files, start) {
      const save = LOCKFILES.some((it) => start.has(dir, it)) ? "" : " --no-save";
      const fetch = `bun install --ignore-scripts${save}`;
      return insteadOfFetch(files) ?? { kind: "fetch", fetch };
    },
  },
  commandLines: {
    runners: [/^bun test(?: |$)/],
    launchers: [/^(?:bunx|bun x) /],
    testScripts: [/^bun run test[\w:-]*(?: |$)/],
    redirectingVariables: [/^BUN_\w+=/],
  },
  output: {
    parsers: { runners: [bunTestParser] },
    dialect: { kinds: { missing_code: [/Export named '.+' not found in module/] } },
  },
  reporting: { hooks: { folder: "bun", wrapped: ["bun"] } },
  home: { leftBehind: [".bun/install/cache"] },
});
