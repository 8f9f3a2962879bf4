import type { Output } from "../shared/output/output.js";
import { placeWithColon } from "../shared/output/wording.js";
import { biomeParser } from "./runners/biome.js";
import { eslintParser } from "./runners/eslint.js";
import { jestParser } from "./runners/jest.js";
import { mochaParser } from "./runners/mocha.js";
import { nodeSpecParser } from "./runners/node-test.js";
import { MISSING_MODULE } from "./runners/scripts.js";
import { tapParser } from "./runners/tap.js";
import { tscParser } from "./runners/tsc.js";
import { vitestParser } from "./runners/vitest.js";

export const output: Output = {
  parsers: {
    runners: [tapParser, nodeSpecParser, vitestParser, jestParser],
    compilers: [tscParser],
    linters: [eslintParser, biomeParser],
    // Any indented line may be the title of one of its suites.
    greedy: [mochaParser],
  },

  dialect: {
    kinds: {
      assertion: [/^(?:Error: )?expect\(/],
      missing_command: [/Missing script: |spawn \S+ ENOENT/],
      timeout: [/Exceeded timeout|Timeout of \d|timeout!/],
      missing_code: [
        /is not (?:a function|a constructor)|does not provide an export named/,
        /has no exported member|Cannot find name|does not exist on type/,
      ],
      syntax: [/Transform failed/],
    },
    isMissingModuleOwn({ message, inLibrary }) {
      const name = MISSING_MODULE.exec(message)?.[1];
      return name ? /^(?:[./#~]|@\/|src\/)/.test(name) && !inLibrary : undefined;
    },

    places: [placeWithColon(/[cm]?[jt]sx?|vue|svelte/)],
    reversedTrace: undefined,
    libraries: [/node_modules\/|\bnode:[a-z_/]+:\d/],
    frames: [/^\s*(?:at |❯ |node:)|\(node:/],
    libraryFrames: [],
  },

  phrases: {
    crash: [/^Error(?: \[\w+\])?: Cannot find /, /^npm (?:error|ERR!) Missing script: /],
    passing: [/^\s*(?:ok \d+\b|[✓✔√] |PASS +\S)/],
    preamble: [],
    scaffold: [/^\s*(?:# Subtest: |1\.\.\d+$|# time=|---$|\.\.\.$|duration_ms: |type: ')/],
    harmless: [/^\s*(?:# Subtest|npm warn)/i],
    untelling: [/^npm (?:error|ERR!) A complete log/],
    epilogue: [/^\s*npm (?:error|ERR!)/i],
    outage: [
      /npm (?:error|ERR!) (?:code )?(?:E5\d\d|E429|ETIMEDOUT|ECONNRESET|EAI_AGAIN|network)\b/,
      /ERR_PNPM_FETCH_5/,
    ],
    unauthorised: [/\bENEEDAUTH\b/],
    wrongVersion: [
      /EBADENGINE|Unsupported engine|engine "node" is incompatible/i,
      /ERR_UNKNOWN_BUILTIN_MODULE|node: bad option: |requires (?:at least )?Node\.js/,
    ],
  },
};
