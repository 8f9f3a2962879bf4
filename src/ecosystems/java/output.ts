import type { Output } from "../shared/output/output.js";
import { javacParser } from "./runners/javac.js";
import { mavenParser } from "./runners/maven.js";

export const output: Output = {
  parsers: {
    runners: [mavenParser],
    compilers: [javacParser],
    linters: [],
    greedy: [],
  },

  dialect: {
    kinds: {
      assertion: [/^[\w.]*ComparisonFailure/],
      missing_code: [/cannot find symbol/],
      syntax: [/^\S+ expected$|illegal start/],
      type: [/incompatible types/],
    },
    isMissingModuleOwn({ message, path }) {
      const name = /^package ([\w.]+) does not exist/.exec(message)?.[1];
      if (!name) return undefined;
      return /^[A-Z]/.test(name) || path.includes(`/${name.split(".", 2).join("/")}/`);
    },

    places: [],
    reversedTrace: undefined,
    libraries: [],
    frames: [],
    libraryFrames: [/^\s*at (?:org\.junit|org\.apache\.maven|java\.|jdk\.|sun\.)/],
  },

  phrases: {
    crash: [],
    passing: [],
    preamble: [],
    scaffold: [],
    harmless: [/^\s*\[WARN/i],
    untelling: [],
    epilogue: [],
    outage: [],
    unauthorised: [],
    wrongVersion: [
      /release version \d+ not supported|invalid target release/i,
      /Detected JDK .* is not in the allowed range|UnsupportedClassVersionError/,
    ],
  },
};
