import type { Output } from "../shared/output/output.js";
import { mypyParser } from "./runners/mypy.js";
import { pytestParser } from "./runners/pytest.js";
import { ruffParser } from "./runners/ruff.js";
import { unittestParser } from "./runners/unittest.js";

const MISSING_MODULE = /(?:No module named|for module named) ['"]?([\w.]+)/;

export const output: Output = {
  parsers: {
    runners: [pytestParser, unittestParser],
    compilers: [mypyParser],
    linters: [ruffParser],
    greedy: [],
  },

  dialect: {
    kinds: {
      timeout: [/Timeout >/],
      missing_code: [
        /AttributeError: (?:<?module|type object|'(?!NoneType)\w+' object) /,
        /^Module .* has no attr/,
      ],
      syntax: [/IndentationError/],
    },
    isMissingModuleOwn({ message, path, inLibrary }) {
      // Python names the first part that is missing, so a dotted name has a parent that exists.
      const name = MISSING_MODULE.exec(message)?.[1];
      if (name) return name.includes(".") || path.endsWith(`test_${name}.py`);

      return message.includes("cannot import name") ? !inLibrary : undefined;
    },

    places: [/^\s*(?:E\s+)?File "([^"]+)", line (\d+)/, /^([^\s:]+\.py):(\d+):(?: |$)/],
    reversedTrace: /^Traceback \(most/,
    libraries: [/(?:site|dist)-packages\/|\/lib\/python\d|<frozen /],
    frames: [],
    libraryFrames: [],
  },

  phrases: {
    crash: [/^(?:(?:Syntax|Import|ModuleNotFound)Error: |\S+: No module named )/],
    passing: [
      // By name, or as a line of progress with no F or E in it.
      /^(?:\S+::\S+ PASSED\b|PASSED \S+::|(?:\S+\.py )?[.sx]+ +\[ *\d+%\]$)/,
    ],
    preamble: [/^=+ PASSES =+$/],
    scaffold: [/^(?:_+ .* _+|=+ short test summary info =+)$/],
    harmless: [],
    untelling: [],
    epilogue: [],
    outage: [/ReadTimeoutError: HTTPSConnectionPool/],
    unauthorised: [],
    wrongVersion: [/requires a different Python/i],
  },
};
