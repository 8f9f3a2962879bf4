import type { Blocks, Parser } from "./parser.js";
import type { Tally } from "./tally.js";
import type { Dialect } from "./wording.js";

export type CreateParser = (tally: Tally, blocks: Blocks) => Parser;

/** How an ecosystem's tools write. One command may run any of them, so all are tried on any output. */
export interface Output {
  /** A line is offered to every ecosystem's runners, then to the compilers, and so on. */
  parsers: {
    runners: CreateParser[];
    compilers: CreateParser[];
    linters: CreateParser[];
    /** Those that may take another tool's line for their own. */
    greedy: CreateParser[];
  };
  dialect: Dialect;
  phrases: Phrases;
}

/** Lines that mean something by themselves. */
export interface Phrases {
  /** A crash or a missing program, which no runner was there to report. */
  crash: RegExp[];
  /** Reports one or more passing tests. */
  passing: RegExp[];
  /** Starts a run of passing tests. */
  preamble: RegExp[];
  /** Stands between passing tests. */
  scaffold: RegExp[];
  /** Is no error, whatever words follow. */
  harmless: RegExp[];
  /** Says that something failed, but not what. */
  untelling: RegExp[];
  /** A package manager's own words on a script that failed. */
  epilogue: RegExp[];
  /** The registry cannot be reached. Case is ignored. */
  outage: RegExp[];
  /** The registry wants credentials. Case is ignored. */
  unauthorised: RegExp[];
  /** The toolchain's version does not suit the project. */
  wrongVersion: RegExp[];
}
