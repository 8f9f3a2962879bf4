import type { Output } from "../shared/output/output.js";
import { placeWithColon } from "../shared/output/wording.js";
import { goParser } from "./runners/go-test.js";

export const output: Output = {
  parsers: {
    runners: [goParser],
    compilers: [],
    linters: [],
    greedy: [],
  },

  dialect: {
    kinds: {
      missing_code: [
        /^undefined: |undefined \(type |unknown field |is not in (?:std|GOROOT)|no non-test Go/,
      ],
      syntax: [/^expected '/],
    },
    isMissingModuleOwn: () => undefined,

    places: [placeWithColon(/go/)],
    reversedTrace: undefined,
    libraries: [/\/go\/src\/(?:runtime|testing)\//],
    frames: [],
    libraryFrames: [],
  },

  phrases: {
    crash: [],
    passing: [/^\s*--- PASS: /],
    preamble: [
      // Go announces all subtests before it reports on any.
      /^=== RUN /,
    ],
    scaffold: [/^\s*=== (?:RUN|PAUSE|CONT) /],
    harmless: [/^\s*(?:--- PASS|=== RUN)/i],
    untelling: [],
    epilogue: [],
    outage: [],
    unauthorised: [],
    wrongVersion: [/requires go >=/i],
  },
};
