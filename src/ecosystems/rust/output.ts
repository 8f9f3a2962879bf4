import type { Output } from "../shared/output/output.js";
import { placeWithColon } from "../shared/output/wording.js";
import { cargoParser } from "./runners/cargo.js";
import { rustcParser } from "./runners/rustc.js";

export const output: Output = {
  parsers: {
    runners: [cargoParser],
    compilers: [rustcParser],
    linters: [],
    greedy: [],
  },

  dialect: {
    kinds: {
      missing_code: [
        /cannot find (?:function|value|type|struct|macro|trait)|unresolved import/,
        /^no (?:method|function|variant|associated|field) |failed to resolve|not found for module/,
      ],
      syntax: [/^expected (?:one of|item|expression|identifier)|unclosed delimiter/],
      type: [/mismatched types/],
    },
    isMissingModuleOwn: () => undefined,

    places: [placeWithColon(/rs/)],
    reversedTrace: undefined,
    libraries: [/\/rustc\/|\.cargo\/registry\//],
    frames: [/^\s*(?:at |\d+: +(?:core|std|__rustc)::)/],
    libraryFrames: [],
  },

  phrases: {
    crash: [],
    passing: [/^\s*test \S+ \.\.\. ok$/],
    preamble: [],
    scaffold: [],
    harmless: [],
    untelling: [],
    epilogue: [],
    outage: [],
    unauthorised: [],
    wrongVersion: [/requires rustc/i],
  },
};
