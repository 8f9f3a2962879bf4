import type { Description } from "../shared/define.js";
import { placeWithColon } from "../shared/output/wording.js";
import { interpreterParser } from "./runners/interpreter.js";
import { minitestParser } from "./runners/minitest.js";
import { rspecParser } from "./runners/rspec.js";
import { testUnitParser } from "./runners/test-unit.js";

export const output: Description["output"] = {
  parsers: {
    runners: [rspecParser, minitestParser, testUnitParser],
    compilers: [interpreterParser],
  },

  dialect: {
    kinds: {
      missing_code: [/uninitialized constant|undefined (?:local variable or )?method [`']/],
    },
    isMissingModuleOwn: ({ message }) =>
      /cannot load such file -- (\S+)/.exec(message)?.[1]?.includes("/"),
    places: [placeWithColon(/rb/)],
    libraries: [/\/gems\/[^/]+-\d|\/lib\/ruby\/|<internal:|\/ruby\/hook\.rb:/],
    frames: [/:\d+:in [`']/],
  },

  phrases: {
    crash: [/^Could not find gem '|^bundler: command not found/],
    outage: [/Could not (?:fetch specs from|reach host) /, /^Net::HTTPFatalError: 50[234] /],
    wrongVersion: [/Your Ruby version is .*, but your Gemfile specified|requires ruby version/],
  },
};
